import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { audit } from './browser.js';
import { counts, press, scenario, sees, server, textsOf } from './rig.js';

scenario('Approvals shows exact arguments and a diff, and only what is approved runs', async (page) => {
  const [list, diary] = ['list.txt', 'diary.txt'].map((name) => join(server.root, name));
  await writeFile(list, 'Milk\n');
  await writeFile(diary, 'Dear \u202ediary\n');
  await server.run({ input: 'Write "Tea" to list.txt', root: server.root });
  await server.run({ input: 'Delete diary.txt', root: server.root });
  await page.goto('/#/approvals');
  await counts(page, '.approval-ask', 2);
  await sees(page, 'nav .tally', '2');

  const [overwrite, remove] = ['list.txt', 'diary.txt'].map((name) => page.locator('article', { hasText: name }));
  assert.deepEqual(JSON.parse(await overwrite.getByLabel('Arguments').innerText()), { path: 'list.txt', content: 'Tea' });
  assert.deepEqual(await textsOf(overwrite, 'del, ins'), ['-Milk\n', '+Tea\n']);
  assert.deepEqual(await textsOf(remove, 'del'), ['-Dear \\u{202e}diary\n']);
  await audit(page);

  await press(remove, 'Deny');
  await sees(page, '.report', 'Denied: Delete diary.txt');
  await press(overwrite, 'Approve');
  await sees(page, '.empty', 'Nothing is waiting');
  await page.locator('.report a').click();
  await page.locator('.verdict').waitFor();
  await sees(page, '.waterfall', 'Waiting for approval');
  assert.match(await readFile(list, 'utf8'), /^Tea/);
  assert.match(await readFile(diary, 'utf8'), /^Dear/);
});
