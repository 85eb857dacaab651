import assert from 'node:assert/strict';
import { audit } from './browser.js';
import { choose, counts, download, hasFocus, press, scenario, sees } from './rig.js';
import { MARKUP } from './script.js';

const ROWS = '.review-row';

scenario('a batch is uploaded, reviewed, corrected and downloaded', async (page) => {
  await page.goto('/#/batch');
  await choose(page, 'orders.csv', `item;price;quantity\nPens;1.5;40\n${MARKUP};a few;2\nClips;0.2;lots\n`);
  await sees(page, '.callout', 'Now write the task');
  await page.getByLabel('Task for each row').fill('What is {{price}} * ');
  await press(page, 'Insert quantity');
  await sees(page, 'td', 'What is 1.5 * 40');
  await audit(page);
  await press(page, 'Run 3 rows');
  await sees(page, '.pill', '2 to review');
  await counts(page, ROWS, 2);
  await sees(page, ROWS, MARKUP);

  await press(page.locator(ROWS).first(), 'Correct');
  await page.getByLabel('Right value').fill('90071992547409931');
  await audit(page);
  await press(page, 'Save');
  await counts(page, ROWS, 1);
  assert.ok(await hasFocus(page.getByRole('button', { name: 'Correct' })), 'the keyboard goes on to the next row');
  await press(page, 'Accept');
  await sees(page, '.empty', 'Nothing to review');

  await press(page, 'All rows');
  await counts(page, ROWS, 3);
  assert.match(await page.locator(ROWS).nth(1).innerText(), /90071992547409931\s+Corrected by a person/);
  await press(page.locator(ROWS).last(), 'Take back');
  await sees(page, '.pill', '1 to review');
  assert.match(String(await download(page, /^CSV$/)), /Pens;1\.5;40;60[^]*90071992547409931/);
  assert.equal(String((await download(page, 'Download xlsx')).subarray(0, 2)), 'PK');
  await page.getByRole('link', { name: 'All batches' }).click();
  await sees(page, '.batch-row', 'orders.csv');
});

scenario('a running batch shows its progress, and can be cancelled', async (page) => {
  await page.goto('/#/batch');
  await choose(page, 'slow.csv', 'input\n1 + 1\nTake your time with this row.\n');
  await press(page, 'Run 2 rows');
  await sees(page, '[aria-label=Progress]', '1 of 2 rows ended');
  await press(page, 'Cancel the rest');
  await sees(page, '.legend', '1 cancelled');
});

scenario('a label is corrected by choosing one, and stays text', async (page) => {
  await page.goto('/#/batch');
  await choose(page, 'mail.csv', 'body\nWhere is my parcel?\n');
  await page.getByLabel('Task for each row').fill('Classify this message.');
  await page.getByLabel('JSON Schema').fill('{"enum": ["billing", "404"]}');
  await page.getByRole('checkbox', { name: 'body' }).check();
  await sees(page, 'td', 'Classify this message. with body attached');
  await press(page, 'Run 1 row');
  await press(page, 'All rows');
  await press(page, 'Correct');
  await page.getByLabel('Right value').selectOption('404');
  await press(page, 'Save');
  await sees(page, ROWS, 'Corrected by a person');
  assert.equal(JSON.parse(await download(page, 'JSONL')).value, '404');
});
