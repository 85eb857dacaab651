// Requests to tandem's public API, and what they tell of the connection. Paths are relative, so a proxy may add a prefix.

import { redraw } from './dom.js';
import { randomName } from './format.js';
import { parse } from './json.js';

const READ_TIMEOUT_MS = 30_000;

/** The server refused, and said why. */
export class Problem extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** No reply came. */
export class Offline extends Error {
  constructor() {
    super('The server does not answer. Check that tandem serve is running, and try again.');
  }
}

export const connection = { lost: false, usesToken: false, needsToken: false };

/** A template whose values are each one segment of a path. @param {TemplateStringsArray} texts @param {(string | number)[]} values */
export const path = (texts, ...values) => String.raw(texts, ...values.map(encodeURIComponent));

/** @param {string} method @param {string} url @param {unknown} [body] @param {Record<string, string>} [headers] */
async function send(method, url, body, headers) {
  let response, text;
  try {
    response = await fetch(url, {
      method,
      cache: 'no-store',
      headers: { 'Content-Type': 'application/json', ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal: method === 'GET' ? AbortSignal.timeout(READ_TIMEOUT_MS) : undefined,
    });
    text = await response.text();
  } catch {
    response = undefined;
  }
  connection.lost = !response || response.status === 502 || response.status === 504; // those are a proxy's
  redraw();
  if (!response || connection.lost) throw new Offline();
  if (!response.ok) throw new Problem(response.status, detailOf(text ?? '') ?? `The server answered ${response.status}.`);
  return parse(text || 'null');
}

/** @param {string} text @returns {string | undefined} */
function detailOf(text) {
  try {
    const problem = JSON.parse(text);
    return problem.detail ?? problem.error?.message;
  } catch {
    return undefined;
  }
}

/** Requests wait here until it is known that they will be let in. @type {PromiseWithResolvers<void>} */
let door = Promise.withResolvers();

/** @type {typeof send} */
async function request(method, url, body, headers) {
  for (;;) {
    await door.promise;
    try {
      return await send(method, url, body, headers);
    } catch (error) {
      if (!(error instanceof Problem && error.status === 401)) throw error;
      if (!connection.needsToken) door = Promise.withResolvers();
      connection.needsToken = connection.usesToken = true;
      redraw();
    }
  }
}

/** The last submission that may or may not have been stored. */
let unanswered = { body: '', key: '' };

export const api = {
  /** @param {string} url */
  get: (url) => request('GET', url),
  /** @param {string} url @param {unknown} [body] */
  post: (url, body) => request('POST', url, body),
  /** @param {string} url @param {unknown} body */
  put: (url, body) => request('PUT', url, body),
  /** @param {string} url */
  delete: (url) => request('DELETE', url),

  /** Submits a task. Sending it again after a lost reply does not run it twice.
   * @param {import('../types.js').Task} task @returns {Promise<import('../types.js').TaskState>} */
  async submit(task) {
    const body = JSON.stringify(task);
    if (body !== unanswered.body) unanswered = { body, key: randomName() };
    const state = await request('POST', 'v1/tasks', task, { 'Idempotency-Key': unanswered.key });
    unanswered = { body: '', key: '' };
    return state;
  },
};

/** Learns whether the server wants a token, and lets requests through if it has what it wants. */
export async function greet() {
  const { required, signed_in: signedIn } = await send('GET', 'v1/login');
  connection.usesToken = required;
  connection.needsToken = !signedIn;
  if (signedIn) door.resolve();
  redraw();
}

/** The server keeps the sign-in in a cookie that scripts cannot read. @param {string} token */
export async function signIn(token) {
  await send('POST', 'v1/login', { token });
  await greet();
  if (connection.needsToken) throw new Error('The token is right, but this browser did not keep the cookie. Allow cookies for this address.');
}

export async function signOut() {
  await send('DELETE', 'v1/login');
  location.reload(); // so that nothing private stays in the page
}
