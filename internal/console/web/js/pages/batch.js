// One batch: its progress, the rows that need a person first, and its results to download.

import { Action } from '../lib/action.js';
import { api, path } from '../lib/api.js';
import { focusOn, h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { hasEnded } from '../lib/follow.js';
import { capital, count, moment, number } from '../lib/format.js';
import { Pager } from '../lib/pager.js';
import { href, queryString } from '../lib/route.js';
import { backLink, button, empty, failure, loaded, pageButtons, pageHead, pill } from '../parts/basics.js';
import { correctionPart } from '../parts/correction.js';
import { brief, valueView } from '../parts/value.js';
import { badge, outcomes } from '../parts/verdict.js';
import { batchState, unfinished } from './batches.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Batch, BatchRow, Page } from '../types.js' */

/** @param {Batch} batch */
function progressView(batch) {
  const { total, waiting, corrected } = batch.progress;
  return h('section.card', { 'aria-label': 'Progress' },
    h('div.card-head', h('p', h('strong.big', number(total - unfinished(batch))), ` of ${count(total, 'row')} ended`, corrected > 0 && `, ${number(corrected)} corrected`), batchState(batch)),
    outcomes(batch.progress, total),
    waiting > 0 && h('p', h('a', { href: href('approvals') }, `${count(waiting, 'row')} waiting for approval`)),
    batch.notices?.map((notice) => h('p.hint', capital(notice))));
}

/** @param {BatchRow} row */
function resultView({ result, correction }) {
  const given = result.value ?? result.answer;
  if (correction) {
    return [
      h('div.row-value', valueView(correction.value)),
      h('p', pill('live', 'Corrected by a person')),
      h('p.hint', correction.note && `${correction.note} · `, given === undefined ? 'There was no answer.' : `It was ${brief(given)}`),
    ];
  }
  return [
    given !== undefined && h('div.row-value', valueView(given)),
    h('p', badge(result)),
    result.verdict !== 'verified' && h('p.hint', capital(result.error?.message ?? result.reason ?? '')),
  ];
}

/** @type {Page} */
export function batchPage({ item: id, signal }) {
  const url = path`v1/batches/${id}`;
  let reviewOnly = true;
  /** The row is kept here too, so that new results cannot push it off the page. @type {{row: BatchRow, view: () => Child} | undefined} */
  let editing;
  const acting = new Action();
  const pager = new Pager(() => feed.refresh());
  /** @type {Feed<{batch: Batch, rows: BatchRow[], next?: string}>} */
  const feed = new Feed(signal, async () => {
    const batch = await api.get(url); // first, so that the rows of a finished batch are final
    return { batch, ...await api.get(`${url}/rows${queryString({ needs_review: reviewOnly, limit: 50, cursor: pager.cursor })}`) };
  }, ({ batch }) => (unfinished(batch) ? 1000 : 10_000));

  /** Stores or removes a correction, and puts the keyboard on this row, or else on the next. @param {BatchRow} row @param {object} [correction] */
  async function correct(row, correction) {
    const place = `${url}/rows/${row.number}/correction`;
    await (correction ? api.put(place, correction) : api.delete(place));
    await feed.refresh();
    if (editing?.row.number === row.number) editing = undefined;
    focusRow(feed.data?.rows.find((other) => other.number >= row.number));
  }

  /** @param {BatchRow} [row] */
  const focusRow = (row) => focusOn(row ? `[data-row="${row.number}"] .correct` : 'main');

  /** @param {BatchRow} row @param {Batch} batch */
  function edit(row, batch) {
    const close = () => { editing = undefined; focusRow(row); };
    editing = { row, view: correctionPart(row, batch.schema, (correction) => correct(row, correction), close) };
    focusOn('.correction :is(input, select, textarea)');
  }

  /** @param {BatchRow} row @param {Batch} batch */
  function rowButtons(row, batch) {
    const { result, correction } = row;
    const given = result.value ?? result.answer;
    return h('div.actions',
      hasEnded(result) && button('Correct', { class: 'small correct', onclick: () => edit(row, batch) }),
      row.needs_review && given !== undefined && button('Accept', { class: 'small', onclick: () => acting.run(() => correct(row, { value: given })) }),
      correction && button('Take back', { class: 'small', onclick: () => acting.run(() => correct(row)) }),
      result.task_id && button('Open', { class: 'small quiet', href: href('tasks', result.task_id) }));
  }

  /** @param {BatchRow} row @param {Batch} batch */
  const rowView = (row, batch) => h('li.review-row', { key: row.number, 'data-row': row.number },
    h('span.muted', h('span.unseen', 'Row '), row.number),
    h('dl.fields', (row.cells ?? []).map((cell, i) => h('div', h('dt', batch.columns[i]), h('dd', brief(cell, 2000))))),
    h('div.row-result', resultView(row)),
    editing?.row.number === row.number ? editing.view() : rowButtons(row, batch));

  /** @param {BatchRow[]} rows */
  const withEdited = (rows) => (editing && !rows.some((row) => row.number === editing?.row.number) ? [...rows, editing.row] : rows);

  /** @param {string} label @param {boolean} only */
  const choice = (label, only) => button(label, { class: 'quiet', 'aria-pressed': reviewOnly === only, onclick: () => { reviewOnly = only; pager.rewind(); } });

  /** @param {string} label @param {string} format @param {string} [kind] */
  const download = (label, format, kind) => button(label, { class: kind, icon: 'download', href: `${url}/results?format=${format}`, download: true });

  const cancel = () => acting.run(() => api.post(`${url}/cancel`).then(() => feed.refresh()));

  return () => [
    backLink('All batches', href('batch')),
    loaded(feed, ({ batch, rows, next }) => [
      pageHead(batch.name, moment(batch.created_at),
        unfinished(batch) > 0 && button('Cancel the rest', { icon: 'stop', onclick: cancel }),
        download('JSONL', 'jsonl'), download('CSV', 'csv'), download('Download xlsx', 'xlsx', 'primary')),
      progressView(batch),
      h('div.card-head',
        h('div.actions', choice(`To review (${number(batch.progress.needs_review)})`, true), choice('All rows', false)),
        h('a', { href: href('tasks', '', { job: batch.job }) }, 'Its tasks')),
      failure(acting.error),
      withEdited(rows).length > 0
        ? h('ol.card.flush.rows', { 'aria-label': 'Rows' }, withEdited(rows).map((row) => rowView(row, batch)))
        : empty('check', 'Nothing to review', unfinished(batch) ? 'Rows that cannot be verified will appear here.' : 'The rows here are all verified or corrected. Download the results.'),
      pageButtons(pager, next),
    ]),
  ];
}
