// An answer's evidence, highlighted where it stands: in the task, and in its documents.

import { h } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { leaves, plain } from '../lib/json.js';
import { find, merge } from '../lib/spans.js';
import { scroller } from './basics.js';
import { icon } from './icons.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Span } from '../lib/spans.js' */
/** @import { MarkedText, Source, TaskState } from '../types.js' */

const MOST_VALUES = 60;
const POLYGONS = ['pentagon', 'hexagon', 'heptagon', 'octagon', 'nonagon', 'decagon', 'hendecagon', 'dodecagon'];

/** @param {string} text @param {Span[]} spans @returns {Child[]} */
function marked(text, spans) {
  let at = 0;
  const pieces = merge(spans).map(([start, end]) => {
    const piece = [text.slice(at, start), h('mark', text.slice(start, end))];
    at = end;
    return piece;
  });
  return [pieces, text.slice(at)];
}

/** The task's text, with each quote and each value of its forms that stands there. @param {string} input @param {TaskState} result */
export function markedInput(input, { steps = [], sources = [] }) {
  const values = steps.flatMap(({ skill, args }) => {
    if (skill === 'calculator') return leaves(args).join(' ').match(/\d+(\.\d+)?/g) ?? [];
    return skill === 'polygon' ? leaves([args.n, POLYGONS[Number(plain(args.n)) - 5], args.count]) : leaves(args);
  });
  const spans = [
    ...sources.filter(({ name }) => name === 'input').map(({ quote }) => find(input, quote)),
    ...[...new Set(values)].slice(0, MOST_VALUES).map((value) => find(input, value, true)),
  ];
  return marked(input, spans.filter((span) => span !== undefined));
}

/** @param {TaskState} result @param {MarkedText[]} texts the attached documents, as tandem read them @returns {Child} */
export function sourcesView({ sources = [] }, texts) {
  return [...Map.groupBy(sources.filter(({ name }) => name !== 'input'), ({ name }) => name)].map(([name, cited]) => {
    const text = texts.find((t) => t.name === name);
    const isMarked = text?.parts?.some((part) => part.marks);
    const isPage = /^https?:\/\/\S+$/.test(name);
    return h('div.source',
      h('p.source-name', icon('file'), isPage ? h('a', { href: name, target: '_blank', rel: 'noreferrer' }, name) : h('span', name)),
      text?.tables?.length ? text.tables.map((table) => citedRows(name, table)) : isMarked && text ? excerpt(text) : cited.map(quotation),
      text?.notices?.map((notice) => h('p.hint', notice)));
  });
}

/** @param {MarkedText} text */
const excerpt = ({ name, parts }) => scroller(`Text of ${name}`, h('blockquote', parts.map(({ text, marks, omitted }) => {
  if (omitted) return h('span.omitted', `${count(omitted, 'character')} not shown`);
  if (!marks) return text;
  const fields = marks.map((pointer) => pointer.slice(1)).filter(Boolean).join(', ');
  return [h('mark', text), fields && h('span.mark-label', fields)];
})));

/** @param {Source} source */
const quotation = ({ quote, place }) => h('blockquote', h('mark', quote), place && h('p.hint', place));

/** @param {string} name @param {NonNullable<MarkedText['tables']>[number]} table */
const citedRows = (name, { sheet, header, rows }) => scroller(`Rows of ${name}`, h('table.grid',
  sheet && h('caption', sheet),
  h('thead', h('tr', ['Row', ...header].map((cell) => h(cell ? 'th' : 'td', cell)))),
  h('tbody', rows.map(({ number, cells }) => h('tr', h('td.muted', number), cells.map((cell) => h('td.cited', cell)))))));
