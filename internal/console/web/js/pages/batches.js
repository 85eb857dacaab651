// Batch: start one, or open an earlier one.

import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { ago, count, number } from '../lib/format.js';
import { Pager } from '../lib/pager.js';
import { href, queryString } from '../lib/route.js';
import { loaded, pageButtons, pageHead, pill, spinner } from '../parts/basics.js';
import { uploadPart } from '../parts/upload.js';
import { outcomes } from '../parts/verdict.js';

/** @import { Batch, Page } from '../types.js' */

/** @param {Batch} batch */
export const unfinished = ({ progress }) => progress.queued + progress.running + progress.waiting;

/** @param {Batch} batch */
export function batchState(batch) {
  if (unfinished(batch)) return pill('live', spinner(), 'Running');
  const left = batch.progress.needs_review;
  return left ? pill('warn', `${number(left)} to review`) : pill('quiet', 'Finished');
}

/** @param {Batch} batch */
const row = (batch) => h('li', { key: batch.id }, h('a.batch-row', { href: href('batch', batch.id) },
  h('span.task-text', h('strong', batch.name), h('span.muted', `${count(batch.progress.total, 'row')} · ${ago(batch.created_at)}`)),
  outcomes(batch.progress, batch.progress.total),
  h('span.figure', batchState(batch))));

/** @type {Page} */
export function batchesPage({ signal }) {
  const upload = uploadPart(signal);
  const pager = new Pager(() => list.refresh());
  /** @type {Feed<{batches: Batch[], next?: string}>} */
  const list = new Feed(signal, () => api.get(`v1/batches${queryString({ limit: 20, cursor: pager.cursor })}`), 3000);
  return () => [
    pageHead('Batch', 'Run a task for every row of a file. Then look only at the rows that could not be verified.'),
    upload(),
    loaded(list, ({ batches, next }) => [
      batches.length > 0 && [h('h2.section', 'Earlier batches'), h('ol.card.flush.rows', batches.map(row))],
      pageButtons(pager, next),
    ]),
  ];
}
