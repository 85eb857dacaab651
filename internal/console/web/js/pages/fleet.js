// Fleet: the model servers, and what the last minutes were like.

import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { capital, duration, number } from '../lib/format.js';
import { fleet } from '../lib/pulse.js';
import { queryString } from '../lib/route.js';
import { callout, empty, facts, loaded, pageHead, pill, scroller } from '../parts/basics.js';
import { plot } from '../parts/plot.js';

/** @import { Series } from '../parts/plot.js' */
/** @import { Endpoint, Page, Sample } from '../types.js' */

const MINUTE_MS = 60_000;
const HISTORY_MS = 10 * MINUTE_MS;
const POINTS = 30;
const MOST_SLOTS_DRAWN = 32;

/** @type {Record<string, string>} */
const BREAKERS = { closed: 'Closed: calls pass', 'half-open': 'Half open: one trial call', open: 'Open: no calls pass' };

/** @param {Endpoint} endpoint */
function state({ up, draining, optional, healthy }) {
  if (draining) return pill('quiet', 'Draining');
  if (up) return pill('good', 'Up');
  return pill(optional ? 'quiet' : 'bad', healthy ? 'Failing' : 'Down');
}

/** @param {Endpoint} endpoint */
const slotsView = ({ slots, in_flight: busy, quarantined }) => [
  slots <= MOST_SLOTS_DRAWN && h('span.slots', { 'aria-hidden': true },
    Array.from({ length: slots }, (_, i) => h('span', { class: i < busy ? 'busy' : i < busy + quarantined && 'held' }))),
  `${busy} of ${slots} busy`, quarantined > 0 && `, ${quarantined} quarantined`,
];

/** @param {Endpoint} endpoint */
const modelsView = ({ name, models, resident, missing, tokens_per_second: speeds }) => scroller(`Models of ${name}`, h('table.grid',
  h('thead', h('tr', h('th', 'Tier'), h('th', 'Model'), h('th', 'State'), h('th.figure', 'Tokens/s'))),
  h('tbody', Object.entries(models).reverse().map(([tier, model]) => h('tr',
    h('td.muted', tier),
    h('td', model),
    missing.includes(model) ? h('td.bad-text', 'Missing') : resident.includes(model) ? h('td', 'Resident') : h('td.muted', 'Not loaded'),
    h('td.figure', speeds[model] ? number(Math.round(speeds[model] * 10) / 10) : '–'))))));

/** @param {Endpoint} endpoint */
const endpointView = (endpoint) => h('li.card', { key: endpoint.name },
  h('header.card-head', h('div', h('h2', endpoint.name), h('p.hint', `${endpoint.kind} · ${endpoint.url}`)), state(endpoint)),
  facts([
    ['Health', endpoint.healthy ? 'Answers' : 'No answer'],
    ['Breaker', BREAKERS[endpoint.breaker]],
    ['Slots', slotsView(endpoint)],
  ]),
  modelsView(endpoint),
  endpoint.last_error && (endpoint.up
    ? h('p.hint', `Last error: ${endpoint.last_error}`)
    : callout('bad', h('p', capital(endpoint.last_error)), h('p', h('code', 'tandem doctor'), ' names the fix.'))));

/** Groups samples into equal stretches of time that end with the last. @param {Sample[]} samples @param {number} span */
function stretches(samples, span) {
  const stretchOf = (/** @type {Sample} */ { at }) => Math.floor(Date.parse(at) / (span / POINTS));
  const groups = Map.groupBy(samples, stretchOf);
  const last = samples.length ? stretchOf(samples[samples.length - 1]) : 0;
  return Array.from({ length: POINTS + 1 }, (_, i) => groups.get(last - POINTS + i) ?? []);
}

/** @param {Sample[]} samples @param {string} endpoint @param {string} figure */
const total = (samples, endpoint, figure) => samples.reduce((sum, sample) => sum + (sample.endpoints?.[endpoint]?.[figure] ?? 0), 0);

/** @param {Sample[]} samples @param {string[]} names of the endpoints */
function plots(samples, names) {
  const known = samples.length ? Date.parse(samples[samples.length - 1].at) - Date.parse(samples[0].at) : 0;
  const minutes = [2, 5].find((m) => known <= m * MINUTE_MS) ?? HISTORY_MS / MINUTE_MS;
  const groups = stretches(samples, minutes * MINUTE_MS);
  /** @param {string} name @param {(group: Sample[]) => number | undefined} measure @returns {Series} */
  const series = (name, measure) => ({ name, values: groups.map((group) => (group.length ? measure(group) : undefined)) });
  /** @param {string} name @param {'queued' | 'running' | 'calls_waiting'} level */
  const peak = (name, level) => series(name, (group) => Math.max(...group.map((sample) => sample[level])));
  /** @param {(value: number) => string} format */
  const latest = (format) => (/** @type {Series} */ { values }) => {
    const value = values.findLast((v) => v !== undefined);
    return value === undefined ? 'idle' : format(value);
  };
  const span = `${minutes} min`;
  return h('div.plots',
    plot({
      title: 'Latency', about: 'The mean time of a model call', span, format: duration, figure: latest(duration),
      series: names.map((name) => series(name, (group) => {
        const calls = total(group, name, 'calls');
        return calls ? (1000 * total(group, name, 'call_seconds')) / calls : undefined;
      })),
    }),
    plot({
      title: 'Queue', about: 'Tasks, and calls that wait for a slot', span, format: number, figure: latest(number),
      series: [peak('queued', 'queued'), peak('running', 'running'), peak('calls waiting', 'calls_waiting')],
    }),
    plot({
      title: 'Failovers', about: 'Calls that had to leave an endpoint', span, format: number,
      figure: ({ name }) => number(total(groups.flat(), name, 'failovers')),
      series: names.map((name) => series(name, (group) => total(group, name, 'failovers'))),
    }));
}

/** @type {Page} */
export function fleetPage({ signal }) {
  /** @type {Feed<Sample[]>} */
  const activity = new Feed(signal, async () => {
    const before = activity.data ?? [];
    const { samples } = await api.get(`v1/activity${queryString({ after: before.at(-1)?.at })}`);
    /** @type {Sample[]} */
    const all = [...before, ...(samples ?? [])];
    return all.filter(({ at }) => Date.parse(at) >= Date.parse(all[all.length - 1].at) - HISTORY_MS);
  }, 2000);

  return () => [
    pageHead('Fleet', 'The servers that run the models. A call goes to a healthy one with a free slot.'),
    loaded(fleet, ({ endpoints }) => (endpoints?.length
      ? [loaded(activity, (samples) => plots(samples, endpoints.map(({ name }) => name))), h('ul.endpoints', endpoints.map(endpointView))]
      : empty('fleet', 'No endpoints', ['Run ', h('code', 'tandem setup'), ', or list a server under ', h('code', 'endpoints'), ' in the config.']))),
  ];
}
