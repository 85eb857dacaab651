// One server and one browser for all the tests, and a new tab for each.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before, test } from 'node:test';
import { launch, openTab } from './browser.js';
import { Server } from './server.js';

export const server = new Server();
let browser;

before(async () => {
  browser = await launch();
  await server.open();
});
after(() => Promise.all([browser?.close(), server.close()]));

/** A test that fails on any fault of its tab, but for those that `expected` matches. */
export function scenario(name, walk, expected) {
  test(name, async () => {
    const { page, faults } = await openTab(browser, server);
    try {
      await walk(page, faults);
      assert.deepEqual(faults.filter((fault) => !expected?.test(fault)), []);
    } catch (error) {
      console.error(`The page showed:\n${await page.innerText('body')}\nIts faults: ${faults.join('\n')}`);
      throw error;
    } finally {
      await page.context().close();
    }
  });
}

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

/** Waits until something that the selector finds shows the text. */
export const sees = (within, selector, text) => within.locator(selector, { hasText: text }).first().waitFor();

export const textsOf = (within, selector) => within.locator(selector).allTextContents();

/** Waits until the selector finds exactly so many elements. */
export const counts = (page, selector, n) => page.waitForFunction(([s, want]) => document.querySelectorAll(s).length === want, [selector, n]);

export const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

export const choose = (page, name, text) => page.setInputFiles('input[type=file]', { name, mimeType: 'text/plain', buffer: Buffer.from(text) });

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]);
  return readFile(await file.path());
}
