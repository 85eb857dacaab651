// One task: why it came out as it did, and why it took as long.

import { Action } from '../lib/action.js';
import { api, path } from '../lib/api.js';
import { h, redraw } from '../lib/dom.js';
import { evalCase } from '../lib/evalcase.js';
import { copy } from '../lib/files.js';
import { capital, count, duration, moment, number, words } from '../lib/format.js';
import { pretty } from '../lib/json.js';
import { href } from '../lib/route.js';
import { backLink, button, callout, card, codeBlock, facts, failure, fold, loaded, pageHead } from '../parts/basics.js';
import { Run } from '../parts/run.js';
import { brief, grid } from '../parts/value.js';
import { waterfall } from '../parts/waterfall.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Page, TaskRecord } from '../types.js' */

/** @param {{same: boolean, differences?: {field: string, stored: unknown, replayed: unknown}[]}} replay */
const replayReport = ({ same, differences = [] }) => (same
  ? callout('good', h('strong', 'The replay gives the same result. '), 'It used the recorded replies, and called no model.')
  : callout('warn', h('strong', 'The replay differs. '), 'It used the recorded replies, so a skill or tandem itself has changed.',
    grid('Differences', ['Field', 'Stored', 'Replayed'], differences.map(({ field, stored, replayed }) => [field, stored, replayed]))));

/** @param {{changes: {skill: string, args: unknown, undone: boolean, why?: string}[]}} undo */
const undoReport = ({ changes }) => callout(changes.every(({ undone }) => undone) ? 'good' : 'warn',
  changes.length === 0 && 'There was nothing to undo.',
  changes.map(({ skill, args, undone, why }) =>
    h('p', h('strong', undone ? 'Undone: ' : 'Not undone: '), h('code', skill, ' ', brief(args)), why && ` ${why}`)));

/** @param {string} line @param {boolean} copied */
const caseReport = (line, copied) => callout('quiet',
  h('p', h('strong', copied ? 'Copied. ' : 'Copy this line. '), 'Add it to a suite for ', h('code', 'tandem eval'), '. Its ', h('code', 'expect'),
    ' holds what this task came to, so correct that if it is wrong.'),
  codeBlock('Eval case', copied ? brief(line, 4000) : line));

/** @param {TaskRecord} record */
function details({ task, result }) {
  const used = Object.entries(result.usage).filter(([, cost]) => cost.calls > 0);
  return facts([
    ['Sent', moment(result.created_at)],
    ['Label', result.id !== result.task_id && result.id],
    ['Job', result.job && h('a', { href: href('tasks', '', { job: result.job }) }, result.job)],
    ['Conversation', task.session && h('a', { href: href('ask', task.session) }, task.session)],
    ['Mode', task.mode],
    ['Works in', task.world ?? task.root],
    ...used.map(([tier, cost]) => /** @type {[string, Child]} */ (
      [capital(tier), `${count(cost.calls, 'call')}, ${number(cost.prompt_tokens)} tokens in, ${number(cost.output_tokens)} out`])),
  ]);
}

/** @param {TaskRecord} record */
function records({ task, result, trace }) {
  const id = result.task_id;
  const sent = { ...task, documents: task.documents?.map((d) => ({ ...d, text: d.text && brief(d.text, 2000), data: d.data && brief(d.data, 80) })) };
  return [
    fold(`${id} trace`, `Trace: ${count(trace.length, 'event')}`, () => trace.map(({ at, kind, text, data }, i) => fold(`${id} event ${i}`,
      h('span.event', h('span.muted.figure', duration(Date.parse(at) - Date.parse(result.created_at))), h('strong', words(kind)), h('span', brief(text))),
      () => codeBlock('Event', data === undefined ? text : `${text}\n\n${pretty(data)}`)))),
    fold(`${id} task`, 'The task as it was sent', () => codeBlock('Task', pretty(sent))),
    fold(`${id} result`, 'The result as JSON', () => codeBlock('Result', pretty(result))),
  ];
}

/** @type {Page} */
export function taskPage({ item: id, signal }) {
  const run = new Run(signal, id);
  const acting = new Action();
  /** @type {Child} */
  let report;
  const clock = setInterval(() => run.isUnderWay && redraw(), 1000); // the waterfall grows between events too
  signal.addEventListener('abort', () => clearInterval(clock));

  /** @param {() => Promise<Child>} work */
  const act = (work) => () => acting.run(async () => {
    report = null;
    report = await work();
  });
  const replay = act(async () => replayReport(await api.post(path`v1/tasks/${id}/replay`)));
  const undo = act(async () => {
    const undone = await api.post(path`v1/tasks/${id}/undo`);
    await run.feed.refresh();
    return undoReport(undone);
  });
  /** @param {TaskRecord} record */
  const copyCase = (record) => act(async () => {
    const line = evalCase(record);
    return caseReport(line, await copy(line));
  });

  /** @param {TaskRecord} record */
  function buttons(record) {
    const { task, result } = record;
    if (run.isUnderWay) return button('Cancel', { icon: 'stop', busy: run.stopping.busy, onclick: () => run.stop() });
    return [
      result.status !== 'cancelled' && button('Replay', { icon: 'replay', onclick: replay }),
      result.steps?.some(({ changed }) => changed) && button('Undo', { icon: 'undo', onclick: undo }),
      !task.world && !task.root && !task.form && button('Copy as eval case', { icon: 'copy', onclick: copyCase(record) }),
    ];
  }

  return () => [
    backLink('All tasks', href('tasks')),
    pageHead(['Task ', h('span.id', id)], null, run.feed.data && buttons(run.feed.data)),
    h('div.report', { role: 'status' }, acting.busy && h('p.muted', 'Working…'), report),
    failure(acting.error),
    loaded(run.feed, (record) => [
      h('article.card.run', { 'aria-label': 'Task' }, run.question(record), run.body(record)),
      card('Where the time went', waterfall(record),
        record.trace.some(({ kind }) => kind === 'call') && h('p.hint', 'Open a model call to read its prompt and reply.')),
      card('Details', details(record), h('div', records(record))),
    ]),
  ];
}
