// The small parts that every page is made of.

import { Offline, Problem } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { capital, percent } from '../lib/format.js';
import { icon } from './icons.js';

/** @import { Child, Props } from '../lib/dom.js' */
/** @import { Feed } from '../lib/feed.js' */
/** @import { IconName } from './icons.js' */
/** @typedef {'good' | 'warn' | 'bad' | 'live' | 'quiet'} Tone */

/** @param {Child} title @param {Child} about @param {Child[]} actions */
export const pageHead = (title, about, ...actions) => h('header.page-head',
  h('div', h('h1', title), about && h('p.about', about)),
  actions.length > 0 && h('div.actions', actions));

/** @param {string} label @param {string} href */
export const backLink = (label, href) => h('a.back', { href }, icon('back'), label);

/** @param {Child} title @param {Child[]} body */
export const card = (title, ...body) => h('section.card', h('h2', title), body);

/**
 * A busy button is not disabled, which would drop the keyboard's focus; its Action ignores the second press.
 * @param {string} label @param {Props & {icon?: IconName, busy?: boolean}} props
 */
export const button = (label, { icon: name, busy, ...props }) => h(props.href ? 'a.button' : 'button.button',
  { type: props.href ? undefined : 'button', 'aria-disabled': busy || undefined, ...props },
  busy ? spinner() : name && icon(name), label);

export const spinner = () => h('span.spinner', { 'aria-hidden': true });

/** @param {Tone} tone @param {Child[]} content */
export const pill = (tone, ...content) => h('span.pill', { class: tone }, content);

/** @param {Tone} tone @param {Child[]} content */
export const callout = (tone, ...content) => h('div.callout', { class: tone }, h('div', content));

/** @param {string | undefined} message */
export const failure = (message) => !!message && h('div.callout.bad', { role: 'alert' }, icon('alert'), h('div', capital(message)));

/** @param {IconName} name @param {string} title @param {Child[]} advice */
export const empty = (name, title, ...advice) => h('div.empty', icon(name), h('h2', title), advice.map((line) => h('p', line)));

/**
 * A feed's data, or that it is coming, or why it is not.
 * @template T @param {Feed<T>} feed @param {(data: T) => Child} show @returns {Child}
 */
export function loaded(feed, show) {
  const { data, error } = feed;
  if (data !== undefined) return [!(error instanceof Offline) && failure(error?.message), show(data)];
  if (!error) return h('p.loading', { role: 'status' }, spinner(), 'Loading…');
  if (error instanceof Problem && error.status === 404) {
    return empty('search', 'Not found', capital(error.message), 'Check the address, or go back to the list.');
  }
  return empty('alert', 'This could not be loaded', capital(error.message), button('Try again', { onclick: () => feed.refresh() }));
}

/** A control with its label. @param {Child} label @param {Child} control @param {Child} [hint] */
export const field = (label, control, hint) => h('div.field', h('label', h('span.label', label), control), hint && h('p.hint', hint));

/** The props that tie a control to one key of an object. @param {Record<string, any>} state @param {string} key @param {() => void} [then] */
export const bind = (state, key, then) => ({
  value: state[key] ?? '',
  oninput: (/** @type {any} */ event) => { state[key] = event.target.value; then?.(); },
});

/** @param {Props} props @param {string} none the label of the empty choice @param {string[]} choices */
export const select = (props, none, choices) => h('select', props,
  h('option', { value: '' }, none), choices.map((choice) => h('option', { key: choice, value: choice }, choice)));

/** @param {string} selector @param {() => void} submit @param {Child[]} content */
export const form = (selector, submit, ...content) =>
  h(selector, { onsubmit: (/** @type {Event} */ event) => { event.preventDefault(); submit(); } }, content);

/** Labels and their values; a row with no value is left out. @param {[string, Child][]} rows @param {string} [kind] */
export const facts = (rows, kind = 'facts') => h('dl', { class: kind },
  rows.map(([label, value]) => (value || value === 0) && h('div', { key: label }, h('dt', label), h('dd', value))));

/** A box that scrolls by itself, by keyboard too. @param {string} label @param {Child[]} content */
export const scroller = (label, ...content) => h('div.scroller', { tabindex: 0, role: 'group', 'aria-label': label }, content);

/** @param {string} label @param {Child} text */
export const codeBlock = (label, text) => h('pre.scroller', { tabindex: 0, role: 'group', 'aria-label': label }, text);

/** A bar of shares. The caller gives the figures in words too. @param {[string, number][]} parts a class and an amount @param {number} total */
export const shares = (parts, total) => h('div.shares', { 'aria-hidden': true },
  parts.map(([kind, amount]) => amount > 0 && h('span', { key: kind, class: kind, style: { width: percent(amount, total) } })));

/** @param {[string, Child][]} entries a class and its words */
export const legend = (entries) => h('ul.legend', entries.map(([kind, text]) => h('li', h('span.swatch', { class: kind }), text)));

/** @type {Set<string>} */
const opened = new Set();

/** A fold whose body is made only while it is open. @param {string} key unique in the console @param {Child} summary @param {() => Child} body */
export const fold = (key, summary, body) => h('details.fold', {
  key,
  open: opened.has(key),
  ontoggle: (/** @type {any} */ event) => (event.target.open ? opened.add(key) : opened.delete(key)),
}, h('summary', summary), opened.has(key) && h('div.fold-body', body()));

/** @param {import('../lib/pager.js').Pager} pager @param {string | undefined} next */
export const pageButtons = (pager, next) => (pager.cursor || next) && h('div.actions.paging',
  pager.cursor && button('Previous page', { onclick: () => pager.back() }),
  next && button('Next page', { onclick: () => { pager.forward(next); scrollTo(0, 0); } }));

/** A file chooser that looks like a button. @param {string} label @param {Props} props @param {(files: File[]) => void} chosen */
export const fileButton = (label, props, chosen) => h('label.button.quiet', icon('file'), label, h('input.unseen', {
  type: 'file',
  onchange: (/** @type {any} */ event) => { chosen([...event.target.files]); event.target.value = ''; },
  ...props,
}));

/** The props that let files be dropped on an element. @param {(files: File[]) => void} dropped */
export const dropZone = (dropped) => ({
  ondragover: (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  ondrop: (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    dropped([...event.dataTransfer.files]);
  },
});
