// Tasks: every stored task, newest first, a page at a time.

import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { ago, duration, moment } from '../lib/format.js';
import { Pager } from '../lib/pager.js';
import { href, queryString, remember } from '../lib/route.js';
import { bind, button, empty, loaded, pageButtons, pageHead, select } from '../parts/basics.js';
import { icon } from '../parts/icons.js';
import { brief } from '../parts/value.js';
import { badge, PROMISES } from '../parts/verdict.js';

/** @import { Page, SkillList, TaskList, TaskState } from '../types.js' */

const STATUSES = ['queued', 'running', 'waiting', 'done', 'failed', 'cancelled'];
const TYPING_PAUSE_MS = 200;
const EVERY_MS = 2000;

/** @param {TaskState} task */
const row = (task) => h('li', { key: task.task_id }, h('a.task-row', { href: href('tasks', task.task_id) },
  h('span.task-text', h('strong', task.title), h('span.muted', brief(task.error?.message ?? task.answer ?? '', 200))),
  h('span', badge(task)),
  h('span.muted', task.route?.skill),
  h('span.muted.job', task.job),
  h('span.muted.figure', task.ended_at && duration(Date.parse(task.ended_at) - Date.parse(task.created_at))),
  h('time.muted.figure', { datetime: task.created_at, title: moment(task.created_at) }, ago(task.created_at))));

/** @type {Page} */
export function tasksPage({ query, signal }) {
  const filter = Object.fromEntries(['q', 'status', 'verdict', 'skill', 'job'].map((name) => [name, query.get(name) ?? '']));
  const pager = new Pager(() => list.refresh());
  /** @type {Feed<TaskList>} */
  const list = new Feed(signal, () => api.get(`v1/tasks${queryString({ ...filter, q: filter.q.trim(), cursor: pager.cursor })}`),
    () => (filter.q ? 5 * EVERY_MS : EVERY_MS));
  /** @type {Feed<SkillList>} */
  const skills = new Feed(signal, () => api.get('v1/skills'));

  let pause = 0;
  function apply() {
    if (signal.aborted) return;
    remember(href('tasks', '', filter));
    pager.rewind();
  }
  function typed() {
    clearTimeout(pause);
    pause = setTimeout(apply, TYPING_PAUSE_MS);
  }
  function clear() {
    for (const name in filter) filter[name] = '';
    apply();
  }

  const skillNames = () => [...new Set([...(skills.data?.skills ?? []).map(({ name }) => name), filter.skill])].filter(Boolean);
  const nothing = () => (Object.values(filter).some(Boolean)
    ? empty('search', 'No task matches', 'Every word must occur in the task, its answer or its label.', button('Clear the filters', { onclick: clear }))
    : empty('tasks', 'No tasks yet', 'Tasks from this console, the command line and the API all appear here.', button('Ask something', { class: 'primary', href: href('ask') })));

  return () => [
    pageHead('Tasks', 'Open one to see where its time went, and every prompt and reply.'),
    h('div.filters', { role: 'search' },
      h('label.search', icon('search'), h('input', { type: 'search', 'aria-label': 'Search', placeholder: 'Search tasks and answers', maxlength: 200, ...bind(filter, 'q', typed) })),
      select({ 'aria-label': 'Status', ...bind(filter, 'status', apply) }, 'Any status', STATUSES),
      select({ 'aria-label': 'Verdict', ...bind(filter, 'verdict', apply) }, 'Any verdict', Object.keys(PROMISES)),
      select({ 'aria-label': 'Skill', ...bind(filter, 'skill', apply) }, 'Any skill', skillNames()),
      h('input', { 'aria-label': 'Job', placeholder: 'Any job', ...bind(filter, 'job', typed) })),
    loaded(list, ({ tasks, next }) => [
      tasks.length === 0 ? nothing() : h('div.card.flush',
        h('div.task-row.heads', { 'aria-hidden': true }, ['Task', 'Outcome', 'Skill', 'Job'].map((head) => h('span', head)), h('span.figure', 'Took'), h('span.figure', 'Sent')),
        h('ol.rows', { 'aria-label': 'Tasks' }, tasks.map(row))),
      pageButtons(pager, next),
    ]),
  ];
}
