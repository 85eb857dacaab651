// One Chromium, and tabs that keep a list of everything that went wrong in them.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const OFFLINE_FLAGS = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
export const DESKTOP = { width: 1280, height: 860 };
export const PHONE = { width: 360, height: 740 };

export function launch() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, 'Chromium is missing: put it on PATH, or set CHROMIUM to its path');
  return chromium.launch({ executablePath, args: OFFLINE_FLAGS });
}

/** Reports whether a request is for one of the console's files, or for a route of the OpenAPI document. */
function isPublic(request, { paths }) {
  const { pathname } = new URL(request.url());
  return /^\/(console\/|$)/.test(pathname) || Object.entries(paths).some(([path, operations]) =>
    request.method().toLowerCase() in operations && new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}$`).test(pathname));
}

/** A tab, and its faults: console errors (a policy violation is one), exceptions, dialogs, and requests outside the public API. */
export async function openTab(browser, server) {
  const { url } = server;
  const openAPI = await server.api('openapi.json');
  const context = await browser.newContext({ baseURL: url, viewport: DESKTOP, reducedMotion: 'reduce', permissions: ['clipboard-read', 'clipboard-write'] });
  context.setDefaultTimeout(30_000);
  const page = await context.newPage();
  const faults = [];
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && faults.push(`${message.text()} ${message.location().url}`));
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('dialog', (dialog) => { faults.push(`a dialog: ${dialog.message()}`); dialog.dismiss(); });
  page.on('request', (request) => (request.url().startsWith(url) && isPublic(request, openAPI)) || faults.push(`an outside request: ${request.url()}`));
  return { page, faults };
}

/** Holds the page as it stands to axe-core in light and dark, to a phone's width, and to showing markup as text. */
export async function audit(page) {
  if (!await page.evaluate(() => 'axe' in window)) await page.evaluate(axe.source);
  const serious = (options) => page.evaluate(async (only) => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'], preload: false, ...only });
    return violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
  }, options);

  assert.deepEqual(await serious({}), [], 'in light');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize(PHONE);
  assert.deepEqual(await serious({ runOnly: ['color-contrast', 'link-in-text-block', 'scrollable-region-focusable'] }), [], 'in dark, on a phone');
  // A card clips what overflows it, so the page's own width would not tell.
  assert.deepEqual(await page.evaluate(() => [...document.querySelectorAll('#console *:not(.scroller *, svg *)')]
    .filter((element) => element.getBoundingClientRect().right > document.documentElement.clientWidth + 0.5)
    .map((element) => element.outerHTML.slice(0, 120))), [], 'wider than a phone');
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize(DESKTOP);
  assert.equal(await page.locator('img, .planted').count(), 0, 'markup became elements');
}
