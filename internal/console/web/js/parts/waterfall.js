// A task's waits and calls on one axis of time. A model call opens to its prompt and reply.

import { h } from '../lib/dom.js';
import { duration, number, percent } from '../lib/format.js';
import { pretty } from '../lib/json.js';
import { sums, timeline } from '../lib/timing.js';
import { codeBlock, facts, failure, fold, legend } from './basics.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Row, Use } from '../lib/timing.js' */
/** @import { TaskRecord } from '../types.js' */

/** @type {[Use, string][]} */
const USES = [['queue', 'Queue'], ['slot', 'Waiting for a slot or a model'], ['model', 'Models'], ['code', 'Code'], ['approval', 'Approval']];

/** @param {TaskRecord} record */
export function waterfall(record) {
  const { rows, total } = timeline(record, Date.now());
  const spent = sums(rows);
  const other = total - USES.reduce((sum, [use]) => sum + spent[use], 0);
  return h('div.waterfall',
    legend([
      ...USES.filter(([use]) => spent[use] > 0).map(([use, label]) => entry(use, label, spent[use])),
      ...(other > total / 20 ? [entry('other', record.result.ended_at ? 'Other' : 'Under way', other)] : []),
    ]),
    h('div.span.axis', { 'aria-hidden': true }, h('span'), h('span.track', h('span', '0'), h('span', duration(total / 2)), h('span', duration(total))), h('span')),
    rowsView(`${record.result.task_id} span`, rows, total));
}

/** @param {string} prefix of the folds' keys @param {Row[]} rows @param {number} total @returns {Child} */
const rowsView = (prefix, rows, total) => rows.map((row, i) => {
  const { event, calls } = row;
  const key = `${prefix} ${i}`;
  if (calls) return fold(key, bar(row, total), () => [h('p.hint', 'A model sits it once, to earn its vote. Later tasks do not pay for it.'), h('div', rowsView(key, calls, total))]);
  if (!event) return bar(row, total);
  return fold(key, bar(row, total),
    () => (event.kind === 'call' ? callView(key, event.data) : [h('p', event.text), event.data && codeBlock('Details', pretty(event.data))]));
});

/** @param {string} use @param {string} label @param {number} ms @returns {[string, Child]} */
const entry = (use, label, ms) => [use, h('span', label, ' ', h('strong', duration(ms)))];

/** @param {Row} row @param {number} total */
const bar = ({ label, stretches, event }, total) => h('span.span',
  h('span.span-label', { class: event?.data?.error && 'bad-text' }, label),
  h('span.track', stretches.map(({ use, from, to }) =>
    h('span.stretch', { class: use, style: { left: percent(from, total), width: percent(to - from, total) } }))),
  h('span.figure', duration(stretches[stretches.length - 1].to - stretches[0].from)));

/** @param {string} role @param {string} text */
const message = (role, text) => h('div.message', { class: role === 'Reply' && 'reply' }, h('p.label', role), codeBlock(role, text));

/** @param {string} key @param {{request: any, reply?: any, cached?: boolean, error?: {message: string}}} call */
function callView(key, { request, reply, cached, error }) {
  const said = (/** @type {any} */ { content, tool_calls: calls }) => [content, calls && pretty(calls)].filter(Boolean).join('\n');
  /** @type {Child[]} */
  const turns = (request.messages ?? []).map((/** @type {any} */ turn) => message(turn.role, said(turn)));
  const lead = turns.length > 3 ? turns.splice(0, turns.length - 1) : [];
  return [
    reply && facts([
      ['Endpoint', reply.endpoint],
      ['Waited', !cached && duration(reply.waited_ns / 1e6)],
      ['Took', !cached && duration(reply.took_ns / 1e6)],
      ['Tokens', `${number(reply.prompt_tokens)} in, ${number(reply.output_tokens)} out`],
      ['Ended by', reply.finish],
    ]),
    lead.length > 0 && fold(`${key} lead`, `The ${lead.length} messages that come first: instructions, examples and history`, () => lead),
    turns,
    request.prompt && message('Prompt', request.prompt),
    request.schema && message('Schema', JSON.stringify(request.schema)),
    request.tools && message('Tools', JSON.stringify(request.tools)),
    reply?.thinking && message('Thinking', reply.thinking),
    reply && message('Reply', said(reply)),
    failure(error?.message),
  ];
}
