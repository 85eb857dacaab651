// Starting a batch: a file, how its rows become tasks, and a preview of the first.

import { Action } from '../lib/action.js';
import { api } from '../lib/api.js';
import { focusOn, h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { base64, MOST_BYTES } from '../lib/files.js';
import { capital, count, size } from '../lib/format.js';
import { parseTyped } from '../lib/json.js';
import { go, href } from '../lib/route.js';
import { bind, button, callout, dropZone, failure, field, fileButton, scroller } from './basics.js';
import { icon } from './icons.js';
import { brief } from './value.js';

/** @import { BatchPreview } from '../types.js' */

const TYPING_PAUSE_MS = 300;

/** @param {AbortSignal} signal */
export function uploadPart(signal) {
  /** @type {{name: string, data: string} | undefined} */
  let file;
  const typed = { template: '', schema: '' };
  /** @type {Set<string>} */
  const documentColumns = new Set();
  const working = new Action();

  const request = () => ({ ...file, template: typed.template.trim() || undefined, document_columns: documentColumns.size ? [...documentColumns] : undefined });
  /** @type {Feed<BatchPreview | null>} */
  const preview = new Feed(signal, async () => (file ? api.post('v1/batches/preview', request()) : null));

  let pause = 0;
  function edited() {
    clearTimeout(pause);
    pause = setTimeout(() => preview.refresh(), TYPING_PAUSE_MS);
  }

  /** @param {File[]} files */
  const choose = ([chosen]) => chosen && working.run(async () => {
    if (chosen.size > MOST_BYTES) throw new Error(`The file may take ${size(MOST_BYTES)}. Split it, or run it with tandem batch.`);
    file = { name: chosen.name, data: await base64(chosen) };
    documentColumns.clear();
    preview.data = null;
    await preview.refresh();
  });

  const start = () => working.run(async () => {
    const schema = typed.schema.trim() ? parseTyped(typed.schema, 'The schema') : undefined;
    const batch = await api.post('v1/batches', { ...request(), schema });
    if (!signal.aborted) go(href('batch', batch.id));
  });

  /** @param {string} column */
  function insert(column) {
    typed.template += `{{${column}}}`;
    edited();
    focusOn('[name=template]');
  }

  /** @param {string} column */
  const documentChoice = (column) => h('label.choice', h('input', {
    type: 'checkbox',
    checked: documentColumns.has(column),
    onchange: () => { if (!documentColumns.delete(column)) documentColumns.add(column); edited(); },
  }), column);

  /** A file of data with no task yet is the usual start, and no fault. @param {string} problem @param {string[]} columns */
  const problemView = (problem, columns) => (!typed.template.trim() && problem.includes('no column named "input"') && columns.length > 0
    ? callout('live', h('strong', 'Now write the task for each row. '), 'The buttons under that box put in a column’s value.')
    : callout('warn', capital(problem)));

  /** @param {NonNullable<BatchPreview['rows']>} rows */
  const firstTasks = (rows) => scroller('The first tasks', h('table.grid.preview',
    h('thead', h('tr', h('th', 'Line'), h('th', 'The first tasks'))),
    h('tbody', rows.map(({ line, input, error }) => h('tr', h('td.muted', line), error
      ? h('td.bad-text', `Will fail: ${error}`)
      : h('td', brief(input, 300), documentColumns.size > 0 && h('span.muted', ` with ${[...documentColumns].join(', ')} attached`)))))));

  /** @param {BatchPreview} seen */
  const settings = ({ columns = [], total, rows, notices = [], problem }) => [
    h('div.columns',
      h('div.stack',
        field('Task for each row', h('textarea', { name: 'template', rows: 2, placeholder: 'What is {{price}} times {{quantity}}?', ...bind(typed, 'template', edited) }),
          ['Leave it empty if a column named ', h('code', 'input'), ' holds the tasks.']),
        h('div.actions', columns.map((column) => button(column, { class: 'small', icon: 'plus', 'aria-label': `Insert ${column}`, onclick: () => insert(column) })))),
      h('div.stack',
        field('JSON Schema of each answer (optional)', h('textarea.code', { rows: 2, spellcheck: 'false', placeholder: '{"enum": ["billing", "delivery", "other"]}', ...bind(typed, 'schema') })),
        h('fieldset', h('legend.label', 'Pass as a document, never as instructions'), h('div.actions', columns.map(documentChoice))))),
    problem ? problemView(problem, columns) : firstTasks(rows ?? []),
    notices.map((notice) => h('p.hint', capital(notice))),
    !problem && h('div.actions', button(`Run ${count(total, 'row')}`, { class: 'primary', busy: working.busy, onclick: start })),
  ];

  return () => h('section.card', { 'aria-label': 'New batch', ...dropZone(choose) },
    h('div.drop', { class: file && 'chosen' },
      icon('batch'),
      file ? h('strong', file.name) : h('div', h('strong', 'Drop a CSV here'), h('p.hint', 'Each row becomes one task. TSV and JSONL work too, up to 10,000 rows.')),
      fileButton(file ? 'Choose another file' : 'Choose a file', { accept: '.csv,.tsv,.jsonl,.txt' }, choose)),
    preview.data && settings(preview.data),
    failure(working.error || preview.error?.message));
}
