// One task, live: its question, its answer, and the way from one to the other.

import { Action } from '../lib/action.js';
import { api, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { follow, hasEnded } from '../lib/follow.js';
import { count, duration } from '../lib/format.js';
import { fleet } from '../lib/pulse.js';
import { href } from '../lib/route.js';
import { approvalPart } from './approval.js';
import { button, callout, failure, loaded } from './basics.js';
import { icon } from './icons.js';
import { outcome } from './outcome.js';
import { markedInput, sourcesView } from './sources.js';
import { story } from './story.js';
import { badge } from './verdict.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { MarkedText, TaskRecord, TaskState } from '../types.js' */

/** Says what to do if no model can be reached. */
export const outageAdvice = () => fleet.data && !fleet.data.endpoints?.some(({ up }) => up) && callout('warn',
  h('strong', 'No model is up. '), 'A task that needs one waits. ', h('a', { href: href('fleet') }, 'Fleet'), ' says why, and ',
  h('code', 'tandem setup'), ' gets the models.');

/** @param {TaskState} result */
function cost({ usage, created_at: from, ended_at: to }) {
  const calls = usage.planner.calls + usage.worker.calls;
  return to && `${duration(Date.parse(to) - Date.parse(from))} · ${calls ? count(calls, 'model call') : 'no model call'}`;
}

export class Run {
  stopping = new Action();
  /** @type {{id: string, view: () => Child} | undefined} */
  #approval;
  /** @type {Feed<{texts: MarkedText[]}> | undefined} */
  #sources;

  /** @param {AbortSignal} signal @param {string} id @param {() => void} [changed] */
  constructor(signal, id, changed) {
    this.signal = signal;
    this.id = id;
    this.feed = follow(signal, id, changed);
  }

  get isUnderWay() {
    const { data, error } = this.feed; // an outage does not end a task
    return data ? !hasEnded(data.result) : !error;
  }

  stop() {
    return this.stopping.run(() => api.post(path`v1/tasks/${this.id}/cancel`));
  }

  /** The whole of it as a card, with a link to its own page. */
  view() {
    return h('article.card.run', { key: this.id, 'aria-label': 'Task', tabindex: -1 }, loaded(this.feed, (record) => [
      this.question(record),
      this.body(record),
      h('footer.run-foot',
        h('span.muted', cost(record.result)),
        h('div.actions',
          this.isUnderWay && button('Stop', { icon: 'stop', busy: this.stopping.busy, onclick: () => this.stop() }),
          h('a', { href: href('tasks', this.id) }, 'Timing and prompts'))),
    ]));
  }

  /** @param {TaskRecord} record */
  question({ task, result }) {
    return h('header.question',
      h('p', { tabindex: task.input.length > 400 || task.input.includes('\n') ? 0 : undefined }, markedInput(task.input, result)),
      task.documents && h('ul.attached', task.documents.map(({ name }) => h('li', icon('file'), h('span', name)))));
  }

  /** @param {TaskRecord} record */
  body(record) {
    const { result } = record;
    return h('div.run-body',
      h('div.run-result',
        h('div.stack', { role: 'status', 'aria-atomic': false },
          hasEnded(result) ? outcome(result) : [h('p', badge(result)), result.status !== 'waiting' && [outageAdvice(), h('div.ghost')]]),
        result.status === 'waiting' && result.approval && this.#approvalView(result.approval.id),
        failure(this.stopping.error),
        this.#sourcesView(record)),
      h('div.run-way', story(record)));
  }

  /** @param {string} id */
  #approvalView(id) {
    if (this.#approval?.id !== id) this.#approval = { id, view: approvalPart(this.signal, this.id) };
    return h('div', { key: id }, this.#approval.view());
  }

  /** @param {TaskRecord} record */
  #sourcesView({ task, result }) {
    if (!result.sources) return null;
    if (task.documents) this.#sources ??= new Feed(this.signal, () => api.get(path`v1/tasks/${this.id}/sources`));
    return sourcesView(result, this.#sources?.data?.texts ?? []); // the bare quotes, until the texts come
  }
}
