// The frame around every page: the sections, the fleet's health, and the state of the connection.

import { Action } from '../lib/action.js';
import { connection, signOut } from '../lib/api.js';
import { focusOn, h } from '../lib/dom.js';
import { capital, count } from '../lib/format.js';
import { fleet, waitingTasks } from '../lib/pulse.js';
import { href } from '../lib/route.js';
import { switchTheme } from '../lib/theme.js';
import { spinner } from './basics.js';
import { icon, logo } from './icons.js';

/** @import { IconName } from './icons.js' */

const leaving = new Action();

/** @param {string[]} sections @param {string} current @param {import('../lib/dom.js').Child} page */
export const shell = (sections, current, page) => h('div.shell',
  h('header.side',
    h('button.button.skip', { type: 'button', onclick: () => focusOn('main') }, 'Skip to the page'),
    h('a.brand', { href: href('ask') }, logo(), 'tandem'),
    h('nav', { 'aria-label': 'Sections' }, sections.map((section) => tab(section, section === current))),
    h('div.side-foot',
      health(),
      iconButton('theme', 'Switch between light and dark', switchTheme),
      connection.usesToken && iconButton('leave', 'Sign out', () => leaving.run(signOut)))),
  h('main', { tabindex: -1 },
    h('div.lost', { role: 'status' }, connection.lost && h('p', spinner(), 'The server does not answer. Reconnecting…')),
    page));

/** @param {string} section @param {boolean} isCurrent */
function tab(section, isCurrent) {
  const { tasks = [], next = '' } = (section === 'approvals' && waitingTasks.data) || {};
  return h('a', { href: href(section), 'aria-current': isCurrent ? 'page' : undefined },
    icon(/** @type {IconName} */ (section)), h('span', capital(section)),
    tasks.length > 0 && h('span.tally', `${tasks.length}${next && '+'}`, h('span.unseen', ' waiting')));
}

function health() {
  if (!fleet.data) return h('span.health');
  const all = fleet.data.endpoints ?? [];
  const up = all.filter((endpoint) => endpoint.up).length;
  const needed = all.some((endpoint) => !endpoint.up && !endpoint.optional);
  const tone = connection.lost || up === 0 ? 'bad' : needed ? 'warn' : 'good';
  return h('a.health', { href: href('fleet') }, h('span.lamp', { class: tone }),
    connection.lost ? 'Offline' : up === all.length ? `${count(up, 'endpoint')} up` : `${up} of ${all.length} up`);
}

/** @param {IconName} name @param {string} label @param {() => void} onclick */
const iconButton = (name, label, onclick) => h('button.button.quiet.square', { type: 'button', 'aria-label': label, title: label, onclick }, icon(name));
