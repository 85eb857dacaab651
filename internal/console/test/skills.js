import assert from 'node:assert/strict';
import { audit } from './browser.js';
import { press, scenario, sees, server } from './rig.js';
import { MARKUP } from './script.js';

scenario('Skills shows each record, and runs an executor from its form', async (page) => {
  await server.run({ input: '2 + 2' });
  await page.goto('/#/skills');
  await sees(page, '.tile', `Stamp a parcel ${MARKUP}`);
  await sees(page.locator('.tile', { hasText: 'calculator' }), '.legend', /\d+ verified/);
  await audit(page);

  await page.getByRole('link', { name: 'polygon' }).click();
  await press(page.locator('.skill-examples li', { hasText: 'pentagon' }), 'Use this form');
  await press(page, 'Run');
  await sees(page, '.answer', '35 triangles');
  await page.getByLabel(/^n whole/).fill('five');
  await press(page, 'Run');
  await sees(page, '[role=alert]', 'The field n needs a number');
  await audit(page);
});

scenario('a skill with effects asks first, even when it is only tried', async (page) => {
  await page.goto('/#/skills/stamp');
  await sees(page, '.about', MARKUP);
  await page.getByLabel('label').fill('fragile');
  await page.getByLabel('copies').fill('9007199254740993');
  await page.getByLabel('urgent').selectOption('true');
  await press(page, 'Run');
  assert.match(await page.getByLabel('Arguments').innerText(), /"label": "fragile",\s+"copies": 9007199254740993,\s+"urgent": true/);
  await press(page, 'Approve');
  await sees(page, '.value', '9007199254740993');
});
