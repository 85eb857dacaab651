// Approvals: every call that waits for a person.

import { h } from '../lib/dom.js';
import { ago } from '../lib/format.js';
import { waitingTasks } from '../lib/pulse.js';
import { href } from '../lib/route.js';
import { approvalPart } from '../parts/approval.js';
import { callout, empty, loaded, pageHead } from '../parts/basics.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Page, TaskState } from '../types.js' */

/** @type {Page} */
export function approvalsPage({ signal }) {
  /** In the order first seen, so that a newcomer never slides under the pointer. @type {Map<string, {task: TaskState, view: () => Child}>} */
  const shown = new Map();
  /** @type {Child} */
  let lastDecision;
  waitingTasks.refresh();

  /** @param {TaskState[]} tasks */
  function keepUp(tasks) {
    const waiting = new Map(tasks.toReversed().flatMap((task) => (task.approval ? [[`${task.task_id} ${task.approval.id}`, task]] : [])));
    for (const key of shown.keys()) if (!waiting.has(key)) shown.delete(key);
    for (const [key, task] of waiting) {
      const decided = (/** @type {boolean} */ approved) => {
        lastDecision = callout(approved ? 'good' : 'quiet', h('strong', approved ? 'Approved: ' : 'Denied: '), h('a', { href: href('tasks', task.task_id) }, task.title));
      };
      if (!shown.has(key)) shown.set(key, { task, view: approvalPart(signal, task.task_id, decided) });
    }
    return [...shown];
  }

  return () => [
    pageHead('Approvals', 'A call that could not be taken back waits here. Nothing runs until you say so.'),
    h('div.report', { role: 'status' }, lastDecision),
    loaded(waitingTasks, ({ tasks, next }) => [
      keepUp(tasks).map(([key, { task, view }]) => h('article.card', { key, 'aria-label': task.title },
        h('header.card-head', h('h2', h('a', { href: href('tasks', task.task_id) }, task.title)), h('span.muted', ago(task.created_at))),
        view())),
      next && h('p.hint', 'These are the newest. More appear as you decide.'),
      tasks.length === 0 && empty('approvals', 'Nothing is waiting',
        'When a task wants to overwrite a file, run a command or send something, it stops and asks here.'),
    ]),
  ];
}
