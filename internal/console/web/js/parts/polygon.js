// The figure that the polygon skill counted in, drawn from its form.

import { h } from '../lib/dom.js';
import { count } from '../lib/format.js';

const RADIUS = 100;

/** @param {{n: unknown, num_removed: unknown, removed_type: string}} form one that the skill has accepted */
export function polygonFigure(form) {
  const [n, leftOut] = [form.n, form.num_removed].map((value) => Number(JSON.stringify(value)));
  if (!(n >= 3 && n <= 100)) return null;
  const span = { SIDE: 1, SHORT_DIAGONAL: 2, LONG_OR_OPPOSITE: Math.floor(n / 2) }[form.removed_type];
  const corners = Array.from({ length: n }, (_, i) => {
    const angle = (2 * Math.PI * i) / n;
    return [RADIUS * Math.sin(angle), -RADIUS * Math.cos(angle)].map((at) => at.toFixed(2));
  });
  /** @type {string[]} */ const drawn = [];
  /** @type {string[]} */ const removed = [];
  for (let a = 0; a < n; a++) {
    for (let b = a + 1; b < n; b++) {
      const isRemoved = removed.length < leftOut && (b - a === span || n - (b - a) === span);
      (isRemoved ? removed : drawn).push(`M${corners[a]}L${corners[b]}`);
    }
  }
  const caption = `${n} corners, ${count(drawn.length, 'line')}${removed.length ? `; ${removed.length} left out (dashed)` : ''}`;
  return h('figure.polygon',
    h('svg', { viewBox: '-106 -106 212 212', role: 'img', 'aria-label': 'The polygon as it was read' },
      h('path.drawn', { d: drawn.join(''), 'stroke-width': Math.min(1.2, 10 / n) }),
      h('path.removed', { d: removed.join('') }),
      corners.map(([cx, cy]) => h('circle', { cx, cy, r: Math.min(3, 50 / n) }))),
    h('figcaption', caption));
}
