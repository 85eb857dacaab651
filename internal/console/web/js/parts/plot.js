// A line plot of a few series over time.

import { h } from '../lib/dom.js';
import { card, legend } from './basics.js';

/** @typedef {{name: string, values: (number | undefined)[]}} Series oldest first; undefined where nothing was measured */

const COLOURS = 5;

/** The least of 2, 4, 10, 20, 40 … that reaches the value, so that its half is whole too. @param {number} value */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return ([2, 4, 10].find((step) => step * power >= value) ?? 10) * power;
}

/** A series with gaps gets dots too: lines of no length, with round ends. @param {Series['values']} values @param {number} top */
function marks(values, top) {
  const points = values.flatMap((value, i) => (value === undefined ? [] : [`${(100 * i) / (values.length - 1)} ${100 - (100 * value) / top}`]));
  const hasGaps = points.length < values.length - values.findIndex((value) => value !== undefined);
  return points.length > 0 && [
    h('path.trend', { d: `M${points.join('L')}`, class: hasGaps && 'broken' }),
    (hasGaps || points.length === 1) && h('path.points', { d: points.map((point) => `M${point}h0`).join('') }),
  ];
}

/**
 * @param {object} plot
 * @param {string} plot.title
 * @param {string} plot.about
 * @param {Series[]} plot.series
 * @param {(value: number) => string} plot.format
 * @param {(series: Series) => string} plot.figure the series in a word or two, which stands for the picture too
 * @param {string} plot.span such as "10 min"
 */
export function plot({ title, about, series, format, figure, span }) {
  const top = ceiling(Math.max(0, ...series.flatMap(({ values }) => values.map((value) => value ?? 0))));
  return card(title, h('p.hint', about),
    h('div.plot', { 'aria-hidden': true },
      h('div.plot-scale', [top, top / 2].map((value) => h('span', format(value))), h('span', '0')),
      h('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none' },
        h('path.rules', { d: 'M0 0H100M0 50H100M0 100H100' }),
        series.map(({ name, values }, i) => h('g', { key: name, class: `series-${i % COLOURS}` }, marks(values, top))).reverse()),
      h('div.plot-times', h('span', `${span} ago`), h('span', 'now'))),
    legend(series.map((one, i) => [`series-${i % COLOURS}`, h('span', one.name, ' ', h('strong', figure(one)))])));
}
