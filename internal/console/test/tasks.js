import assert from 'node:assert/strict';
import { audit } from './browser.js';
import { counts, hasFocus, press, scenario, sees, server, textsOf } from './rig.js';
import { MARKUP } from './script.js';

const ROWS = 'a.task-row';

scenario('Tasks searches, filters and pages', async (page) => {
  await Promise.all(Array.from({ length: 51 }, (_, i) => server.run({ input: `${i} + 1000`, job: 'sums' })));
  await server.run({ input: '1 / 0', job: 'mixed' });
  await server.run({ input: '6 * 7', job: 'mixed' });
  await server.run({ input: `Say ${MARKUP}`, job: 'mixed', mode: 'direct' });
  await page.goto('/#/tasks?job=sums');
  await counts(page, ROWS, 50);
  await press(page, 'Next page');
  await counts(page, ROWS, 1);
  await press(page, 'Previous page');
  await counts(page, ROWS, 50);

  await page.getByLabel('Job').fill('mixed');
  await counts(page, ROWS, 3);
  await sees(page, ROWS, `The model says ${MARKUP}`);
  await audit(page);
  for (const [filter, choice, titles] of [['Status', 'failed', ['1 / 0']], ['Verdict', 'verified', ['6 * 7']], ['Skill', 'calculator', ['6 * 7', '1 / 0']]]) {
    await page.getByLabel(filter).selectOption(choice);
    await counts(page, ROWS, titles.length);
    assert.deepEqual(await textsOf(page, `${ROWS} strong`), titles);
    await page.getByLabel(filter).selectOption('');
    await counts(page, ROWS, 3);
  }

  await page.getByLabel('Search').fill('PLANTED');
  await counts(page, ROWS, 1);
  assert.ok(await hasFocus(page.getByLabel('Search')));
  assert.match(page.url(), /q=PLANTED&job=mixed/);
  await page.getByLabel('Search').fill('zebra');
  await press(page, 'Clear the filters');
  await counts(page, ROWS, 50);
});

scenario('a task has its own address, with its waterfall, its prompts and a replay', async (page) => {
  const { task_id: id } = await server.run({ input: `Repeat ${MARKUP}`, mode: 'direct' });
  await page.goto(`/#/tasks/${id}`);
  await sees(page, '.question', `Repeat ${MARKUP}`);
  await sees(page, '.answer', `The model says ${MARKUP}`);
  await sees(page, '.waterfall', 'In the queue');
  await page.locator('.waterfall summary', { hasText: 'planner: large' }).click();
  await sees(page, '.message', `Repeat ${MARKUP}`);
  await sees(page, '.message.reply', `The model says ${MARKUP}`);
  await page.locator('summary', { hasText: 'Trace:' }).click();
  await sees(page, '.event', 'verdict');
  await press(page, 'Replay');
  await sees(page, '.report', 'The replay gives the same result');
  await audit(page);
});

scenario('a task can be cancelled, and one that changed something undone', async (page) => {
  const slow = await server.api('v1/tasks', { input: 'Take your time, please.', mode: 'direct' });
  await page.goto(`/#/tasks/${slow.task_id}`);
  await press(page, 'Cancel');
  await sees(page, '.verdict .pill', 'Cancelled');

  const reminders = async () => (await server.api('v1/office')).reminders.length;
  const change = await server.run({ input: 'Remind me on Friday at 10:00 to water the plants', world: 'office' });
  assert.equal(await reminders(), 1);
  await page.goto(`/#/tasks/${change.task_id}`);
  await press(page, 'Undo');
  await sees(page, '.report', 'Undone: set_reminder');
  assert.equal(await reminders(), 0);
});

scenario('an address that leads nowhere says so', async (page) => {
  await page.goto('/#/tasks/nothing');
  await sees(page, '.empty', 'Not found');
  await page.goto('/#/constructor/%');
  await sees(page, '.empty', 'There is no such page');
}, /404.*v1\/tasks\/nothing/);
