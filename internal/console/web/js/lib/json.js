// JSON in which numbers keep every digit. One that a float would change is held as raw JSON.

const exact = /** @type {{rawJSON(text: string): object, isRawJSON(value: unknown): boolean}} */ (/** @type {unknown} */ (JSON));

export const keepsDigits = typeof exact.rawJSON === 'function';

/** @param {string} _ @param {unknown} value @param {{source: string}} [context] */
const keepDigits = (_, value, context) =>
  (typeof value === 'number' && context && String(value) !== context.source ? exact.rawJSON(context.source) : value);

/** @param {string} text @returns {any} */
export const parse = (text) => JSON.parse(text, keepDigits);

/** Parses what someone typed. @param {string} text @param {string} what names the field in an error */
export function parseTyped(text, what) {
  try {
    return parse(text);
  } catch (cause) {
    throw new Error(`${what} is not valid JSON: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** @param {unknown} value */
export const isNumber = (value) => typeof value === 'number' || exact.isRawJSON(value);

/** @param {unknown} value @returns {value is Record<string, any>} */
export const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value) && !isNumber(value);

/** A string as it is, and anything else as JSON. @param {unknown} value */
export const plain = (value) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

/** @param {unknown} value */
export const pretty = (value) => JSON.stringify(value, null, 2) ?? '';

/** The strings and numbers inside a value, as text. @param {unknown} value @returns {string[]} */
export function leaves(value) {
  if (typeof value === 'string' || isNumber(value)) return [plain(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leaves) : [];
}
