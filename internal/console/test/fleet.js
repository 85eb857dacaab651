import { audit } from './browser.js';
import { scenario, sees, server } from './rig.js';

scenario('Fleet shows an endpoint fail, and the calls that left it', async (page) => {
  const endpoint = (name) => page.locator('.endpoints > li', { hasText: name });
  await page.goto('/#/fleet');
  await sees(endpoint('laptop'), '.pill', 'Up');
  await sees(endpoint('laptop'), 'tr', /planner.*large.*Resident/);

  await server.fault('laptop', 'fail');
  for (let round = 0; round < 20 && (await server.api('v1/endpoints')).endpoints.every(({ up }) => up); round++) {
    await Promise.all([1, 2, 3, 4].map((n) => server.run({ input: `Name bicycle shop ${round}.${n}`, mode: 'direct' })));
  }
  await sees(endpoint('laptop'), '.callout', 'the fake model failed');
  await sees(endpoint('laptop'), '.facts', /Breaker(Open|Half open)/);
  await sees(page, '.health', '1 of 2 up');
  await sees(page.locator('.card', { hasText: 'Failovers' }), '.legend', /laptop [1-9]/);
  await sees(page.locator('.card', { hasText: 'Latency' }), '.legend', /desk [\d<]/);
  await audit(page);
  await server.fault('laptop', 'none');
});
