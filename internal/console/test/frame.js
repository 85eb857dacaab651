import assert from 'node:assert/strict';
import { audit } from './browser.js';
import { counts, hasFocus, press, scenario, sees, server } from './rig.js';

const OUTAGE = /net::ERR_(CONNECTION_REFUSED|CONNECTION_RESET|EMPTY_RESPONSE|INCOMPLETE_CHUNKED_ENCODING)/;

scenario('the policy refuses markup and inline style, and the tests would hear of it', async (page, faults) => {
  await page.goto('/');
  await assert.rejects(page.evaluate(() => { document.body.innerHTML = '<b>bold</b>'; }), /TrustedHTML/);
  await Promise.all([page.waitForEvent('console', (message) => /style-src/.test(message.text())), page.evaluate(() => document.body.setAttribute('style', 'color: red'))]);
  assert.equal(faults.length, 2);
}, /TrustedHTML|style-src/);

scenario('the keyboard reaches the pages, and the choice of dark lasts', async (page) => {
  await page.goto('/');
  await page.locator('nav').waitFor();
  for (const key of ['Tab', 'Enter', 'Tab']) await page.keyboard.press(key);
  assert.ok(await hasFocus(page.getByRole('textbox', { name: 'Task' })), 'the first stop skips to the page');
  await page.getByRole('link', { name: 'Office' }).press('Enter');
  await sees(page, 'h1', 'Office');
  assert.ok(await hasFocus(page.locator('main')));

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await press(page, 'Switch between light and dark');
  await page.reload();
  assert.notEqual(await background(), light);
});

scenario('a page says that it is loading, or why it cannot, and tries again', async (page) => {
  const held = new Promise((hold) => page.route('**/v1/skills?*', hold, { times: 1 }));
  await page.goto('/#/skills');
  await sees(page, '.page .loading', 'Loading');
  await (await held).fulfill({ status: 409, json: { detail: 'the store is busy' } });
  await sees(page, '.empty', 'The store is busy');
  await audit(page);
  await press(page, 'Try again');
  await sees(page, '.tile', 'calculator');
}, /409.*v1\/skills/);

scenario('the token is asked for once, and the console outlives a restart', async (page) => {
  const token = 'a-token-for-the-console-tests';
  await server.kill();
  await server.start({ token, data: 'fresh' });
  await page.goto('/#/tasks');
  await page.getByLabel('Token').fill('not it');
  await press(page, 'Sign in');
  await sees(page, '[role=alert]', 'That is not the token');
  await audit(page);
  await page.getByLabel('Token').fill(token);
  await press(page, 'Sign in');
  await sees(page, '.empty', 'No tasks yet');

  await server.api('v1/tasks', { input: 'Take your time through a restart.', mode: 'direct', session: 'restart' });
  await page.goto('/#/ask/restart');
  await page.reload();
  await counts(page, '.run .now', 1);
  const box = page.getByRole('textbox', { name: 'Task' });
  await box.fill('a draft');
  await server.kill();
  await sees(page, '.lost', 'Reconnecting');
  await page.waitForEvent('requestfailed', (request) => request.url().endsWith('/trace'));
  await box.press('Enter');
  await sees(page, '[role=alert]', 'Wait for the answer above');
  await audit(page);
  await server.start({ token, data: 'fresh' });
  await counts(page, '.lost p', 0);
  await press(page, 'Stop');
  await sees(page, '.verdict .pill', 'Cancelled');
  assert.equal(await box.inputValue(), 'a draft');

  await press(page, 'Sign out');
  await page.getByLabel('Token').waitFor();
}, new RegExp(`${OUTAGE.source}|401.*v1/login`));
