// Numbers, times and names as people read them.

const whole = new Intl.NumberFormat('en');
const dayAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** @param {number} n */
export const number = (n) => whole.format(n);

/** @param {number} n @param {string} noun @param {string} nouns */
export const count = (n, noun, nouns = `${noun}s`) => `${number(n)} ${n === 1 ? noun : nouns}`;

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1) return ms > 0 ? '<1 ms' : '0 ms';
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {string} time */
export const moment = (time) => dayAndTime.format(new Date(time));

/** @param {string} time */
export function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)} h ago` : `${count(Math.floor(minutes / 1440), 'day')} ago`;
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

/** @param {number} part @param {number} total */
export const percent = (part, total) => `${total > 0 ? (100 * part) / total : 0}%`;

/** A name such as `read_back`, in words. @param {string} name */
export const words = (name) => name.replaceAll('_', ' ');

/** With a capital, unless it starts with a name such as `notes.txt` or `qwen3:8b`. @param {string} text */
export const capital = (text) => text.replace(/^[a-z](?=[a-z']*(?:[,:]?\s|$))/, (first) => first.toUpperCase());

/** A name that nobody else has. `crypto.randomUUID` would need HTTPS. */
export const randomName = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, '0')).join('');
