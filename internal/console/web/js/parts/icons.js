// Line drawings on a grid of 24. They decorate: the words beside them carry the meaning.

import { h } from '../lib/dom.js';

/** @param {number} x @param {number} y @param {number} r */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  ask: 'M6 4.5h12a2.5 2.5 0 0 1 2.5 2.5v7a2.5 2.5 0 0 1-2.5 2.5h-6L7.5 20v-3.5H6A2.5 2.5 0 0 1 3.5 14V7A2.5 2.5 0 0 1 6 4.5z',
  tasks: 'M9 6.5h11M9 12h11M9 17.5h11M4.5 6.5h.1M4.5 12h.1M4.5 17.5h.1',
  batch: 'M12 4l8.5 4.2L12 12.4 3.5 8.2zM3.5 12.2l8.5 4.2 8.5-4.2M3.5 16.2l8.5 4.2 8.5-4.2',
  approvals: 'M12 3.5l7 2.6v5.4c0 4.2-2.8 7.4-7 9-4.2-1.6-7-4.8-7-9V6.1zM9 12l2.2 2.2L15 10',
  office: 'M5 7.5h14A1.5 1.5 0 0 1 20.5 9v9a1.5 1.5 0 0 1-1.5 1.5H5A1.5 1.5 0 0 1 3.5 18V9A1.5 1.5 0 0 1 5 7.5zM9 7.5v-3h6v3M3.5 13h17',
  fleet: 'M3 12.5h4L9.5 5l5 14 2.5-6.5h4',
  skills: 'M4.5 4.5h6v6h-6zM4.5 13.5h6v6h-6zM13.5 13.5h6v6h-6zM16.5 4v7M13 7.5h7',
  route: `${ring(6, 18, 2)}${ring(18, 6, 2)}M8 18h7a3 3 0 0 0 0-6H9a3 3 0 0 1 0-6h7`,
  read: `M2.5 12Q7 5.5 12 5.5T21.5 12Q17 18.5 12 18.5T2.5 12z${ring(12, 12, 2.5)}`,
  compute: 'M8.5 7l-5 5 5 5M15.5 7l5 5-5 5',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  cross: 'M6.5 6.5l11 11M17.5 6.5l-11 11',
  doubt: 'M8.5 9a3.5 3.5 0 1 1 5.2 3c-1.2.7-1.7 1.4-1.7 2.5M12 18.5v.1',
  alert: 'M12 4l9 15.5H3zM12 10v4M12 16.8v.1',
  up: 'M12 19V5M6 11l6-6 6 6',
  back: 'M19 12H5M11 6l-6 6 6 6',
  stop: 'M7 7h10v10H7z',
  clock: `${ring(12, 12, 8.5)}M12 7.5V12l3 2`,
  plus: 'M12 5v14M5 12h14',
  file: 'M6 3.5h8l4.5 4.5v12.5H6zM13.5 3.5v5h5',
  folder: 'M3.5 6h6l2 2.5h9v10.5h-17z',
  braces: 'M9 4.5c-2 0-2.5 1-2.5 2.5v2.5C6.5 11 5.5 12 4 12c1.5 0 2.5 1 2.5 2.5V17c0 1.5.5 2.5 2.5 2.5M15 4.5c2 0 2.5 1 2.5 2.5v2.5c0 1.5 1 2.5 2.5 2.5-1.5 0-2.5 1-2.5 2.5V17c0 1.5-.5 2.5-2.5 2.5',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 19.5h14',
  replay: 'M19.5 12a7.5 7.5 0 1 1-2.4-5.5L19.5 9M19.5 4.5V9H15',
  undo: 'M8.5 5L4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H11',
  copy: 'M9 9h11v11H9zM15 5.5V4H4v11h1.5',
  search: `${ring(11, 11, 6.5)}M16 16l4.5 4.5`,
  theme: `${ring(12, 12, 8)}M12 4v16M14 4.5v15M16 5.5v13M18 7v10`,
  leave: 'M10 4.5H5v15h5M10 12h10M16 8l4 4-4 4',
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) => h('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': true }, h('path', { d: PATHS[name] }));

/** Two wheels: a model and code. */
export const logo = () => h('svg.logo', { viewBox: '0 0 36 24', 'aria-hidden': true },
  h('circle.read', { cx: 12, cy: 12, r: 9 }), h('circle.compute', { cx: 24, cy: 12, r: 9 }));
