// The way of a task, told from its trace: route, reading, execution, checks, and every turn between.

import { h } from '../lib/dom.js';
import { hasEnded } from '../lib/follow.js';
import { capital, count, words } from '../lib/format.js';
import { isObject, parse, plain } from '../lib/json.js';
import { spinner } from './basics.js';
import { icon } from './icons.js';
import { brief, formView } from './value.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { IconName } from './icons.js' */
/** @import { Check, TaskRecord, TraceEvent } from '../types.js' */
/** @typedef {{title: string, role: string, icon: IconName, lines: Child[]}} Stage */

const GIST = 72; // characters

/** @type {Record<string, string>} */
const CHOOSERS = {
  parser: 'Code chose it, with no model.',
  embedder: 'The embedder found it closest by far.',
  planner: 'The planner chose it.',
  worker: 'The worker chose it.',
  caller: 'The task asked for it.',
};

/** @type {Record<string, string>} */
const ESCALATIONS = { check_failed: 'That form failed a check: ', invalid_form: 'That form is not valid: ' };

/** @param {string} skill @param {string} by */
function routing(skill, by) {
  if (skill === 'agent') return 'The agent takes it, step by step.';
  return skill ? [h('strong', skill), '. ', CHOOSERS[by]] : 'No skill fits this task.';
}

/** @param {Check} check */
const checkLine = ({ name, passed, detail }) => h('p.check-line', { class: passed ? 'good' : 'bad' },
  icon(passed ? 'check' : 'cross'),
  h('span', h('span.unseen', passed ? 'Passed: ' : 'Failed: '), h('strong', capital(words(name))), ': ', detail));

/** @param {string} title @param {string} role @param {IconName} name @param {Child[]} lines @returns {Stage} */
const stage = (title, role, name, ...lines) => ({ title, role, icon: name, lines });

/** @param {TraceEvent} event whose text is "MODEL read FORM" */
function reading({ text }) {
  const [, model, form] = /^(.+?) read ([[{].*)$/s.exec(text) ?? [];
  try {
    return [h('p', h('strong', model), ' filled the form'), formView(parse(form))];
  } catch {
    return h('p', brief(text));
  }
}

/** A long list or record by its size, and any other value by its start. @param {unknown} value */
function gist(value) {
  const isLong = plain(value).length > GIST;
  if (isLong && Array.isArray(value)) return count(value.length, 'item');
  return isLong && isObject(value) ? count(Object.keys(value).length, 'field') : h('code', brief(value, GIST));
}

/** @param {string} skill @param {{args: unknown, outcome?: {value: unknown}, error?: {message: string}}} done @param {boolean} showForm */
const execution = (skill, { args, outcome, error }, showForm) => [
  showForm && formView(args),
  error ? h('p.bad-text', brief(error.message, 300)) : h('p', h('strong', skill), ' gave ', gist(outcome?.value)),
];

/** @param {TraceEvent} event @param {TraceEvent[]} earlier @returns {Stage[]} */
function stagesOf(event, earlier) {
  const { kind, text, skill = '', data } = event;
  switch (kind) {
    case 'route':
      return [stage('Route', 'route', 'route', h('p', routing(skill, data?.by)))];
    case 'reading':
      return [stage('Read', 'read', 'read', reading(event))];
    case 'plan':
      return [stage('Plan', 'read', 'tasks', h('p', Array.isArray(data) ? data.map(plain).join(' → ') : text))];
    case 'execute': {
      const route = earlier.findLast((e) => e.kind === 'route');
      if (route?.skill === 'agent') return []; // its step follows, and says the same
      const read = earlier.findLast((e) => e.kind === 'reading');
      const parsed = !read && route?.data?.by === 'parser';
      // A form is not shown twice, nor one that only wraps what a model copied.
      const isKnown = parsed || (!!read && (read.text.endsWith(plain(data.args)) || plain(data.args?.value) === plain(data.outcome?.value ?? null)));
      const computed = stage('Compute', 'compute', 'compute', execution(skill, data, !isKnown));
      return parsed ? [stage('Read', 'read', 'read', h('p', 'Code filled the form'), formView(data.args)), computed] : [computed];
    }
    case 'step':
      return [stage(`Step ${data.index + 1}`, 'compute', 'compute', execution(skill, data.step, true))];
    case 'check':
      return [stage('Check', 'check', 'approvals', checkLine(data))];
    case 'escalation':
      return [stage('Escalate', 'warn', 'up', h('p', capital((ESCALATIONS[event.reason ?? ''] ?? '') + text)))];
    case 'guard':
      return [stage('Guard', 'warn', 'alert', h('p', capital(text)))];
    case 'approval':
      return [stage('Approval', 'warn', 'approvals', h('p', text))];
    default:
      return [];
  }
}

/** @param {TaskRecord} record */
function whatNow({ result, trace }) {
  if (result.status === 'queued') return result.place ? `Queued, at place ${result.place}` : 'Queued';
  if (result.status === 'waiting') return 'Waiting for your decision';
  const last = trace.at(-1);
  return last?.kind === 'progress' ? capital(last.text) : 'Working';
}

/** @param {TaskRecord} record */
export function story(record) {
  /** @type {Stage[]} */
  const stages = [];
  for (const next of record.trace.flatMap((event, i) => stagesOf(event, record.trace.slice(0, i)))) {
    const last = stages.at(-1);
    if (last?.title === next.title) last.lines.push(next.lines);
    else stages.push(next);
  }
  const isDone = record.result.status === 'done';
  const lastCall = record.trace.findLast(({ kind }) => kind === 'call')?.data.reply;
  if (isDone && lastCall?.model && !record.result.route?.skill && !record.task.skills) {
    stages.push(stage('Answer', 'read', 'ask', h('p', h('strong', lastCall.model), ' answered in its own words.')));
  }
  if (isDone && !stages.some(({ role }) => role === 'check')) {
    stages.push(stage('Check', 'route', 'doubt', h('p', 'No check applies to this answer.')));
  }
  return h('ol.story', { 'aria-label': 'How it was worked out' },
    stages.map(({ title, role, icon: name, lines }) =>
      h('li', { class: role }, h('span.dot', icon(name)), h('div', h('p.stage', title), lines))),
    !hasEnded(record.result) && h('li.now', h('span.dot', spinner()), h('p', `${whatNow(record)}…`)));
}
