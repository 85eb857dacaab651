import { api, path } from './api.js';
import { redraw } from './dom.js';
import { Feed } from './feed.js';
import { parse } from './json.js';

/** @import { TaskRecord, TaskState } from '../types.js' */

const POLL_MS = 1000;

/** @param {TaskState} state */
export const hasEnded = ({ status }) => status === 'done' || status === 'failed' || status === 'cancelled';

// A browser lends a host six connections for all its tabs. So a tab has one stream at most, and none while it is hidden.
/** @type {EventSource | undefined} */
let stream;

/**
 * A task with its trace, kept up to date until it ends: by the event stream, or by asking while that is cut or taken.
 * @param {AbortSignal} signal @param {string} id @param {() => void} [changed] called when there is news
 * @returns {Feed<TaskRecord>}
 */
export function follow(signal, id, changed = () => {}) {
  /** @type {EventSource | undefined} */
  let mine;
  const release = () => {
    mine?.close();
    if (stream === mine) stream = undefined;
    mine = undefined;
  };

  /** @param {TaskRecord} record */
  function listen(record) {
    const source = (stream = mine = new EventSource(path`v1/tasks/${id}/events`));
    let seen = 0; // the stream begins with the trace so far
    /** @param {string} name @param {(data: any) => void} take */
    const on = (name, take) => source.addEventListener(name, (event) => {
      take(parse(event.data));
      changed();
      redraw();
    });
    on('trace', (event) => { record.trace[seen++] = event; });
    on('status', (state) => { record.result = state; });
    on('result', (state) => { record.result = state; release(); });
    source.onerror = () => {
      release();
      setTimeout(() => feed.refresh(), POLL_MS);
    };
  }

  /** @type {Feed<TaskRecord>} */
  const feed = new Feed(signal, () => api.get(path`v1/tasks/${id}/trace`), (record) => {
    release();
    changed();
    if (hasEnded(record.result) || signal.aborted) return 0;
    if (stream || document.hidden) return POLL_MS;
    listen(record);
    return 0;
  });
  signal.addEventListener('abort', release);
  document.addEventListener('visibilitychange', () => document.hidden && release(), { signal });
  return feed;
}
