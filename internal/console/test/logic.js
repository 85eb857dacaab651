// The console's arithmetic and searching, which need no browser.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { capital, duration } from '../web/js/lib/format.js';
import { find, merge } from '../web/js/lib/spans.js';
import { sums, timeline } from '../web/js/lib/timing.js';

test('a value is found only where it stands by itself', () => {
  assert.deepEqual(find('3.125 or 112 or 12kg', '12', true), [16, 18]);
  assert.equal(find('Northern', 'north', true), undefined);
  assert.deepEqual(find('Pay (A+B)\n now', '(a+b) now'), [4, 14]);
  assert.deepEqual(merge([[5, 9], [0, 2], [1, 3], [6, 7]]), [[0, 3], [5, 9]]);
});

test('each stretch of a task counts once, under its use', () => {
  const at = (ms) => new Date(ms).toISOString();
  const call = (cached) => ({ request: { tier: 'worker' }, reply: { model: 'small', waited_ns: 300e6, took_ns: 600e6 }, cached });
  const { rows, total } = timeline({
    result: { created_at: at(0), started_at: at(5000), ended_at: at(5200) },
    trace: [
      { at: at(100), kind: 'models', text: '' },
      { at: at(1000), kind: 'call', data: call(false) },
      { at: at(1001), kind: 'call', data: call(true) },
      { at: at(1001), kind: 'approval', text: 'stamp waits for approval' },
      { at: at(5000), kind: 'approval', text: 'stamp was approved' },
      { at: at(5200), kind: 'execute', skill: 'stamp' },
    ],
  }, 9999);
  assert.equal(total, 5200);
  assert.deepEqual(sums(rows), { queue: 100, slot: 300, model: 601, approval: 3999, code: 200 });
});

test('the calls of an exam make one row', () => {
  const at = (ms) => new Date(ms).toISOString();
  const call = (ms, request) => ({ at: at(ms), kind: 'call', data: { request, reply: { model: 'small', waited_ns: 0, took_ns: 100e6 } } });
  const { rows } = timeline({
    result: { created_at: at(0), started_at: at(0), ended_at: at(300) },
    trace: [call(100, { model: 'small' }), call(200, { model: 'small' }), call(300, { tier: 'worker' })],
  }, 300);
  assert.deepEqual(rows.map(({ label }) => label), ['In the queue', 'Entrance exam of small', 'worker: small']);
  assert.equal(sums(rows).model, 300);
});

test('times round into the next unit, and names keep their case', () => {
  assert.deepEqual([0.2, 999.6, 59_960, 3_600_000].map(duration), ['<1 ms', '1.0 s', '1 min 0 s', '1 h 0 min']);
  assert.deepEqual(['the form', 'qwen3:8b agrees', 'notes.txt is gone'].map(capital), ['The form', 'qwen3:8b agrees', 'notes.txt is gone']);
});
