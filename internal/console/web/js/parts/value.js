// Any JSON value, laid out for people.

import { h } from '../lib/dom.js';
import { number } from '../lib/format.js';
import { isNumber, isObject, plain } from '../lib/json.js';
import { scroller } from './basics.js';

/** @import { Child } from '../lib/dom.js' */

const MOST_ROWS = 100;

/** @param {unknown} value @returns {Child} */
export function valueView(value) {
  if (Array.isArray(value) && value.length > 0) return listView(value);
  if (isObject(value) && Object.keys(value).length > 0) {
    return h('dl.fields', Object.entries(value).map(([name, inner]) => h('div', h('dt', name), h('dd', valueView(inner)))));
  }
  return h('span.scalar', { class: (value === null || value === '') && 'muted' }, value === '' ? '""' : plain(value));
}

/** @param {unknown[]} items */
function listView(items) {
  const shown = items.slice(0, MOST_ROWS);
  const more = items.length > shown.length && h('p.hint', `The first ${MOST_ROWS} of ${number(items.length)}. The task's JSON has them all.`);
  if (shown.every(isObject)) {
    const columns = [...new Set(shown.flatMap(Object.keys))];
    return [grid('Rows', columns, shown.map((row) => columns.map((column) => (Object.hasOwn(row, column) ? row[column] : '')))), more];
  }
  if (shown.every(Array.isArray)) return [grid('Rows', [], shown), more];
  return [h('ul.items', shown.map((item) => h('li', valueView(item)))), more];
}

/** @param {string} label @param {string[]} columns none for a table with no header @param {unknown[][]} rows */
export const grid = (label, columns, rows) => scroller(label, h('table.grid',
  columns.length > 0 && h('thead', h('tr', columns.map((name) => h('th', { scope: 'col' }, name)))),
  h('tbody', rows.map((row) => h('tr', row.map((cell) => h('td', { class: isNumber(cell) && 'figure' }, plain(cell))))))));

/** A form as chips, one a field. @param {unknown} args @returns {Child} */
export function formView(args) {
  const entries = isObject(args) ? Object.entries(args) : [];
  if (entries.length === 0) return h('code', plain(args));
  return h('ul.chips', entries.map(([name, value]) => h('li', h('span.muted', name), ' ', brief(value))));
}

/** A value on one line; an ellipsis shows where a long one was cut. @param {unknown} value */
export function brief(value, most = 160) {
  const text = plain(value);
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}
