import assert from 'node:assert/strict';
import { audit } from './browser.js';
import { counts, download, press, scenario, sees } from './rig.js';

scenario('Office shows what the agent changes, gives its files, and resets', async (page) => {
  await page.goto('/#/office');
  await page.locator('summary', { hasText: 'Team budget' }).click();
  await sees(page, '.prose', 'The agreed numbers');
  await page.getByRole('button', { name: 'Find a free hour' }).click();
  await sees(page, '.meeting', 'Deep work New');
  await page.locator('.verdict').waitFor();
  await page.getByRole('textbox', { name: 'Task' }).fill('Put my receipts in a spreadsheet with a total');
  await press(page, 'Ask');
  await sees(page, '.made', 'receipts.xlsx');
  assert.equal(String((await download(page, 'receipts.xlsx')).subarray(0, 2)), 'PK');
  await audit(page);

  await press(page, 'Reset');
  await press(page, 'Discard every change');
  await counts(page, '.desk .pill', 0);
  assert.doesNotMatch(await page.innerText('.desk'), /Deep work|receipts\.xlsx/);
});
