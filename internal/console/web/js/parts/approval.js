// One call that waits for a decision: exactly what it would do, and the two buttons.

import { Action } from '../lib/action.js';
import { api, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { capital } from '../lib/format.js';
import { pretty } from '../lib/json.js';
import { waitingTasks } from '../lib/pulse.js';
import { button, callout, codeBlock, failure, loaded } from './basics.js';

/** @import { Approval } from '../types.js' */

/** Spells out characters that would hide text or turn it round. @param {string} text */
const revealed = (text) => text.replace(/[^\P{C}\n\t\r]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);

/** @param {string} diff in the unified format */
function diffView(diff) {
  let inHunk = false;
  return codeBlock('Changes to the file', diff.replace(/\n$/, '').split('\n').map((line) => {
    inHunk ||= line.startsWith('@@');
    const kind = inHunk ? { '+': 'ins', '-': 'del', ' ': 'span' }[line[0]] : undefined;
    return h(`${kind ?? 'span.muted'}.line`, `${revealed(line)}\n`);
  }));
}

/**
 * The decision names the id of what is on show, so it can never cover another call.
 * @param {AbortSignal} signal @param {string} taskID @param {(approved: boolean) => void} [decided]
 */
export function approvalPart(signal, taskID, decided) {
  /** @type {Approval | undefined} */
  let known;
  /** @type {Feed<Approval>} */
  const preview = new Feed(signal, async () => (known ??= await api.get(path`v1/tasks/${taskID}/approval`)));
  const deciding = new Action();
  let answered = false;

  /** @param {string} id @param {'approve' | 'deny'} decision */
  const decide = (id, decision) => deciding.run(async () => {
    await api.post(path`v1/tasks/${taskID}/${decision}`, { id });
    answered = true;
    decided?.(decision === 'approve');
    waitingTasks.refresh();
  });

  return () => loaded(preview, ({ id, skill, args, doubts = [], destroys, diff, no_diff: noDiff }) => h('div.approval.stack',
    h('p.approval-ask', 'Run ', h('code', skill), ' with exactly these arguments?'),
    codeBlock('Arguments', revealed(pretty(args))),
    diff && diffView(diff),
    noDiff && h('p.hint', `No changes to show: ${noDiff}`),
    destroys && callout('bad', h('strong', 'Destructive. '), capital(destroys)),
    doubts.length > 0 && callout('warn', h('strong', 'No check covers this'), h('ul', doubts.map((doubt) => h('li', capital(doubt))))),
    failure(deciding.error),
    !answered && h('div.actions',
      button('Approve', { class: 'primary', icon: 'check', 'aria-disabled': deciding.busy, onclick: () => decide(id, 'approve') }),
      button('Deny', { icon: 'cross', 'aria-disabled': deciding.busy, onclick: () => decide(id, 'deny') }))));
}
