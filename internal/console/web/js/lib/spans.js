// Finding values and quotes in the text that they came from.

/** @typedef {[start: number, end: number]} Span */

const MOST_TRIES = 1000;
const wordEnd = /[\p{L}\p{N}]$/u;
const wordStart = /^[\p{L}\p{N}]/u;

/**
 * Where a quote first stands, whatever its letter case and spacing. A whole word or number is preferred.
 * @param {string} text @param {string} quote @param {boolean} wholeOnly so that 12 is not found in 3.125
 * @returns {Span | undefined}
 */
export function find(text, quote, wholeOnly = false) {
  const parts = quote.trim().split(/\s+/).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  if (parts[0] === '' || quote.length > 4000) return undefined;
  /** @type {Span | undefined} */
  let partial;
  let tries = 0;
  for (const match of text.matchAll(new RegExp(parts.join('\\s+'), 'gi'))) {
    /** @type {Span} */
    const span = [match.index, match.index + match[0].length];
    if (standsAlone(text, span)) return span;
    partial ??= span;
    if (++tries === MOST_TRIES) break;
  }
  return wholeOnly ? undefined : partial;
}

/** @param {string} text @param {Span} span */
function standsAlone(text, [start, end]) {
  const [before, found, after] = [text.slice(Math.max(0, start - 2), start), text.slice(start, end), text.slice(end, end + 2)];
  const joinsLeft = /^\d/.test(found) ? /\d[.,]?$/.test(before) : wordStart.test(found) && wordEnd.test(before);
  const joinsRight = /\d$/.test(found) ? /^[.,]?\d/.test(after) : wordEnd.test(found) && wordStart.test(after);
  return !joinsLeft && !joinsRight;
}

/** In order, with those that touch joined. @param {Span[]} spans @returns {Span[]} */
export function merge(spans) {
  /** @type {Span[]} */
  const merged = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
