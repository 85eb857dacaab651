// What a task came to: its answer, how far that can be trusted, and a picture of it where there is one.

import { h } from '../lib/dom.js';
import { capital } from '../lib/format.js';
import { isObject, parse, plain } from '../lib/json.js';
import { polygonFigure } from './polygon.js';
import { valueView } from './value.js';
import { badge, PROMISES, toneOf } from './verdict.js';

/** @import { TaskState } from '../types.js' */

const HEADLINE_LENGTH = 90;

/** Reports whether an answer is only its value's JSON. @param {TaskState} result */
function repeatsValue({ answer = '', value }) {
  try {
    return plain(parse(answer)) === plain(value);
  } catch {
    return false;
  }
}

/** @param {TaskState} result */
function answerView(result) {
  const { answer = '', value } = result;
  const isStructured = ((isObject(value) && Object.keys(value).length > 0) || (Array.isArray(value) && value.length > 0))
    && !result.steps?.some(({ changed }) => changed); // the record of a change adds nothing to the words
  const isHeadline = answer.length <= HEADLINE_LENGTH && !answer.includes('\n') && !isStructured;
  return [
    !(isStructured && repeatsValue(result)) && h('p.answer', { class: [isHeadline && 'headline', result.verdict === 'rejected' && 'muted'].filter(Boolean).join(' ') }, answer),
    isStructured && h('div.value', valueView(value)),
  ];
}

/** @param {TaskState} result of a task that has ended */
export function outcome(result) {
  const { verdict, reason, error, notices = [], route, steps = [] } = result;
  const counted = route?.skill === 'polygon' && result.value !== undefined && steps.find(({ skill }) => skill === 'polygon');
  return [
    result.status === 'done' && answerView(result),
    h('div.verdict', { class: toneOf(result) },
      h('p.verdict-head', badge(result), error && h('code', error.code)),
      h('p', capital(error?.message ?? reason ?? '')),
      verdict && h('p.hint', PROMISES[verdict])),
    notices.length > 0 && h('ul.notices', { 'aria-label': 'Notices' }, notices.map((notice) => h('li', capital(notice)))),
    counted && polygonFigure(counted.args),
  ];
}
