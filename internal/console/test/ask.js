import assert from 'node:assert/strict';
import { audit } from './browser.js';
import { choose, counts, hasFocus, press, scenario, sees, server, textsOf } from './rig.js';
import { MARKUP } from './script.js';

const box = (page) => page.getByRole('textbox', { name: 'Task' });

async function ask(page, text) {
  await box(page).fill(text);
  await box(page).press('Enter');
}

scenario('Ask tells the way of an example, with its escalation and its figure', async (page) => {
  await page.goto('/');
  await sees(page, 'h3', 'Checks decide');
  await audit(page);
  await page.getByRole('button', { name: 'A puzzle' }).click();
  await sees(page, '.verdict .pill', /^Verified$/);
  await sees(page, '.answer', '82 triangles');
  assert.deepEqual(await textsOf(page, '.stage'), ['Route', 'Read', 'Escalate', 'Read', 'Compute', 'Check']);
  assert.deepEqual(await textsOf(page, '.question mark'), ['hexagon', 'triangles']);
  const lines = async (kind) => (await page.getAttribute(`.polygon .${kind}`, 'd')).split('M').length - 1;
  assert.deepEqual([await lines('drawn'), await lines('removed')], [14, 1]);
  await audit(page);
});

scenario('Ask shows the rows of a table, and quotes in an attached file', async (page) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'A table' }).click();
  await sees(page, '.source td', '1200.50');
  assert.deepEqual(await textsOf(page, '.source td:last-child'), ['1200.50', '310', '42']);

  await choose(page, `${MARKUP}.txt`, `${MARKUP}\nInvoice number: AP-2291\nTotal: 184.60\n`);
  await box(page).fill('Extract the invoice number and the total.');
  await press(page, 'Schema');
  const schema = page.getByLabel('JSON Schema');
  await schema.fill('{"type": ');
  await press(page, 'Ask as new');
  await sees(page, '[role=alert]', 'The schema is not valid JSON');
  await schema.fill('{"type": "object", "properties": {"invoice_number": {"type": "string"}, "total": {"type": "number"}}}');
  await press(page, 'Ask as new');
  await sees(page, '.source blockquote', MARKUP);
  await sees(page, '.source-name', `${MARKUP}.txt`);
  assert.deepEqual(await textsOf(page, '.source mark'), ['AP-2291', '184.60']);
  await audit(page);
});

scenario('a long number keeps every digit', async (page) => {
  await page.goto('/');
  await ask(page, '2^100 + 1');
  await sees(page, '.story code', /^1267650600228229401496703205377$/);
  await page.getByRole('link', { name: 'Timing and prompts' }).click();
  await press(page, 'Copy as eval case');
  await sees(page, '.report', 'Copied');
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /"input":"2\^100 \+ 1".*"expect":\{"number":1267650600228229401496703205377\}/);
});

scenario('a follow-up continues the session, which has an address', async (page) => {
  await page.goto('/');
  await ask(page, 'Suggest a name for a bicycle shop.');
  await sees(page, '.verdict .pill', 'Unverified');
  await sees(page, '.story', 'large answered in its own words');
  await ask(page, 'Make it shorter.');
  await sees(page, '.answer', /^Spokes$/);
  const { tasks: [latest] } = await server.api('v1/tasks?limit=1');
  const { task } = await server.api(`v1/tasks/${latest.task_id}/trace`);
  assert.match(JSON.stringify(task.history), /Spoke and Wheel/);
  await page.reload();
  await counts(page, '.answer', 2);
  assert.deepEqual(await textsOf(page, '.answer'), ['Spoke and Wheel', 'Spokes']);
});

scenario('Stop works, and live news spares what is being typed', async (page) => {
  await page.goto('/');
  await ask(page, 'Take your time over this.');
  await sees(page, '.story', 'No skill fits');
  await press(page, 'Stop');
  await sees(page, '.verdict .pill', 'Cancelled');

  await ask(page, 'Take your time again.');
  await counts(page, '.run .now', 1);
  await box(page).pressSequentially('half a thought');
  await box(page).press('ArrowLeft');
  const { tasks: [running] } = await server.api('v1/tasks?limit=1');
  await server.api(`v1/tasks/${running.task_id}/cancel`, {});
  await counts(page, '.verdict', 2);
  assert.ok(await hasFocus(box(page)));
  assert.deepEqual(await box(page).evaluate((input) => [input.value, input.selectionStart]), ['half a thought', 13]);
});

scenario('a tab holds one event stream, however many tasks it follows', async (page) => {
  await page.addInitScript(() => {
    const streams = [];
    window.mostStreams = 0;
    window.EventSource = class extends EventSource {
      constructor(url) {
        super(url);
        streams.push(this);
        window.mostStreams = Math.max(window.mostStreams, streams.filter((stream) => stream.readyState !== EventSource.CLOSED).length);
      }
    };
  });
  const submit = (n) => server.api('v1/tasks', { input: `Take your time, ${n}.`, mode: 'direct', session: 'crowd' });
  const tasks = [await submit('one'), await submit('two')];
  await page.goto('/#/ask/crowd');
  await counts(page, '.run .now', 2);
  await Promise.all(tasks.map(({ task_id: id }) => server.api(`v1/tasks/${id}/cancel`, {})));
  await counts(page, '.verdict', 2);
  assert.equal(await page.evaluate(() => window.mostStreams), 1);
});
