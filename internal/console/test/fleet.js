import { audit } from './browser.js';
import { scenario, sees, server } from './rig.js';

const ask = (n) => server.run({ input: `Name bicycle shop ${n}`, mode: 'direct' });

/** The endpoint that the pool has learned to prefer. It might send the other no call for a long time. */
async function favourite() {
  const { trace } = await server.api(`v1/tasks/${(await ask(0)).task_id}/trace`);
  return trace.findLast(({ kind }) => kind === 'call').data.reply.endpoint;
}

scenario('Fleet shows an endpoint fail, and the calls that left it', async (page) => {
  const failing = await favourite();
  const other = failing === 'desk' ? 'laptop' : 'desk';
  const card = page.locator('.endpoints > li', { hasText: failing });
  await page.goto('/#/fleet');
  await sees(card, '.pill', 'Up');
  await sees(card, 'tr', /planner.*large.*Resident/);

  await server.fault(failing, 'fail');
  for (let round = 0; round < 20 && (await server.api('v1/endpoints')).endpoints.every(({ up }) => up); round++) {
    await Promise.all([1, 2, 3, 4, 5, 6].map((n) => ask(`${round}.${n}`)));
  }
  await sees(card, '.callout', 'the fake model failed');
  await sees(card, '.facts', /Breaker(Open|Half open)/);
  await sees(page, '.health', '1 of 2 up');
  await sees(page.locator('.card', { hasText: 'Failovers' }), '.legend', new RegExp(`${failing} [1-9]`));
  await sees(page.locator('.card', { hasText: 'Latency' }), '.legend', new RegExp(`${other} [\\d<]`));
  await audit(page);
  await server.fault(failing, 'none');
});
