// Where a task's time went, worked out from its trace.

/** @import { TaskRecord, TraceEvent } from '../types.js' */
/**
 * @typedef {'queue' | 'slot' | 'model' | 'code' | 'approval'} Use
 * @typedef {{use: Use, from: number, to: number}} Stretch in milliseconds since the task was accepted
 * @typedef {{label: string, stretches: Stretch[], event?: TraceEvent, calls?: Row[]}} Row an exam's row holds its `calls`
 */

/** What fills the time up to an event of each kind, which records only its end.
 * @type {Record<string, [Use, (event: TraceEvent) => string]>} */
const LEADS_UP = {
  models: ['slot', () => 'Finding the models'],
  shortlist: ['model', () => 'Embedder: shortlist'],
  likeness: ['model', () => 'Embedder: comparing'],
  exam: ['model', () => 'Entrance exam'],
  execute: ['code', ({ skill }) => `Running ${skill}`],
};

// These usually take no time, and get a row only when they did.
const ROUTINE = new Set(['models', 'exam']);
const NOTICEABLE_MS = 50;

/** @param {TraceEvent} event @param {number} previous @param {number} end @returns {Row} */
function callRow(event, previous, end) {
  const { request, reply, cached } = event.data;
  const label = `${request.tier || 'exam'}: ${reply?.model ?? 'failed'}${cached ? ' (cached)' : ''}`;
  // A cached reply carries the times of the call that made it, and a failed call has none.
  if (cached || !reply) return { label, event, stretches: [{ use: 'model', from: previous, to: end }] };
  const began = Math.max(0, end - reply.took_ns / 1e6);
  const asked = Math.max(0, began - reply.waited_ns / 1e6);
  return { label, event, stretches: [{ use: 'slot', from: asked, to: began }, { use: 'model', from: began, to: end }] };
}

/** Gathers the many calls of an exam, which would bury the task's own, into one row. @param {Row[]} rows @param {Row} call */
function addToExam(rows, call) {
  const label = `Entrance exam of ${call.event?.data.request.model}`;
  if (rows[rows.length - 1].label !== label) rows.push({ label, stretches: [], calls: [] });
  const exam = rows[rows.length - 1];
  exam.stretches.push(...call.stretches);
  exam.calls?.push(call);
}

/** @param {TaskRecord} record @param {number} now @returns {{rows: Row[], total: number}} */
export function timeline({ result, trace }, now) {
  const since = (/** @type {string} */ time) => Math.max(0, Date.parse(time) - Date.parse(result.created_at));
  const last = trace.length ? since(trace[trace.length - 1].at) : 0;
  const total = Math.max(last, result.ended_at ? since(result.ended_at) : now - Date.parse(result.created_at));
  // started_at is that of the latest run, which an approval or a restart makes later than the first event.
  let previous = Math.min(result.started_at ? since(result.started_at) : total, trace.length ? since(trace[0].at) : total);
  /** @type {Row[]} */
  const rows = [{ label: 'In the queue', stretches: [{ use: 'queue', from: 0, to: previous }] }];
  /** @param {string} label @param {Use} use @param {number} to @param {TraceEvent} [event] */
  const add = (label, use, to, event) => rows.push({ label, event, stretches: [{ use, from: previous, to: Math.max(previous, to) }] });

  trace.forEach((event, i) => {
    const end = since(event.at);
    const leadsUp = LEADS_UP[event.kind];
    // Only an exam asks for a model by name, with no tier.
    if (event.kind === 'call' && !event.data.request.tier) addToExam(rows, callRow(event, previous, end));
    else if (event.kind === 'call') rows.push(callRow(event, previous, end));
    else if (leadsUp && (!ROUTINE.has(event.kind) || end - previous > NOTICEABLE_MS)) add(leadsUp[1](event), leadsUp[0], end, event);
    previous = end;
    if (event.kind === 'approval' && event.text.endsWith(' waits for approval')) {
      const until = i + 1 < trace.length ? since(trace[i + 1].at) : total;
      add('Waiting for approval', 'approval', until, event);
      previous = until;
    }
  });
  return { rows, total };
}

/** The milliseconds of each use. Calls that ran side by side each count. @param {Row[]} rows */
export function sums(rows) {
  /** @type {Record<Use, number>} */
  const spent = { queue: 0, slot: 0, model: 0, code: 0, approval: 0 };
  for (const { use, from, to } of rows.flatMap((row) => row.stretches)) spent[use] += to - from;
  return spent;
}
