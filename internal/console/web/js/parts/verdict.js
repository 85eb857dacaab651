// How a status and a verdict are worded and coloured, the same on every page.

import { h } from '../lib/dom.js';
import { capital, number } from '../lib/format.js';
import { legend, pill, shares, spinner } from './basics.js';
import { icon } from './icons.js';

/** @import { Tone } from './basics.js' */
/** @import { IconName } from './icons.js' */

/** @type {Record<string, {tone: Tone, icon?: IconName, label?: string}>} */
const LOOKS = {
  verified: { tone: 'good', icon: 'check' },
  unverified: { tone: 'warn', icon: 'doubt' },
  rejected: { tone: 'bad', icon: 'cross' },
  failed: { tone: 'bad', icon: 'alert' },
  cancelled: { tone: 'quiet', icon: 'stop' },
  queued: { tone: 'quiet', icon: 'clock' },
  running: { tone: 'live' },
  waiting: { tone: 'live', icon: 'approvals', label: 'Needs approval' },
};

/** @type {Record<string, string>} */
export const PROMISES = {
  verified: 'Every check passed, and the checks cover both the reading of the task and the work.',
  unverified: 'No check failed, but the checks do not cover everything.',
  rejected: 'A check failed, and trying again did not mend it. Do not rely on the answer.',
};

/** @param {{status?: string, verdict?: string}} state */
export const toneOf = ({ status = '', verdict }) => LOOKS[verdict ?? status]?.tone ?? 'quiet';

/** The verdict, or the status while there is none. @param {{status?: string, verdict?: string}} state */
export function badge({ status = '', verdict }) {
  const name = verdict || status;
  const look = LOOKS[name] ?? { tone: 'quiet', icon: 'clock' };
  return pill(look.tone, look.icon ? icon(look.icon) : spinner(), look.label ?? capital(name));
}

/** How tasks came out, as a bar and in figures. @param {Record<string, any>} counts @param {number} total */
export function outcomes(counts, total) {
  const kinds = ['verified', 'unverified', 'rejected', 'failed', 'cancelled'].filter((kind) => counts[kind] > 0);
  return h('div.outcomes',
    shares(kinds.map((kind) => [kind, counts[kind]]), total),
    legend(kinds.map((kind) => [kind, `${number(counts[kind])} ${kind}`])));
}
