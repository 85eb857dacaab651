// Places in the console. They live after the `#`, so the server has only one page to serve.

/** @typedef {Record<string, string | number | boolean | undefined>} Query */

/** A query string with its `?`, less the empty values. @param {Query} query */
export function queryString(query) {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length ? `?${new URLSearchParams(given)}` : '';
}

/** @param {string} page @param {string} [item] @param {Query} [query] */
export const href = (page, item, query = {}) => `#/${page}${item ? `/${encodeURIComponent(item)}` : ''}${queryString(query)}`;

/** @param {string} place */
export function go(place) {
  location.hash = place;
}

/** Records a place in the address bar without opening it again. @param {string} place */
export const remember = (place) => history.replaceState(null, '', place);

export function currentPlace() {
  const [, page, item = '', query] = /^#?\/?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(location.hash) ?? [];
  return { page: page || 'ask', item: decoded(item), query: new URLSearchParams(query) };
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // typed by hand, with a bare %
  }
}
