import { Offline, Problem } from './api.js';
import { redraw } from './dom.js';

const RETRY_MS = 2000;

/**
 * Data from the server that keeps itself fresh while its page is open and in view.
 * An outage leaves the last data in place.
 * @template T
 */
export class Feed {
  /** @type {T | undefined} */
  data;
  /** @type {Error | undefined} */
  error;
  #timer = 0;
  #turn = 0;

  /**
   * @param {AbortSignal} signal ends the feed
   * @param {() => Promise<T>} load
   * @param {number | ((data: T) => number)} every milliseconds between loads; 0 for no more
   */
  constructor(signal, load, every = 0) {
    this.signal = signal;
    this.load = load;
    this.every = every;
    document.addEventListener('visibilitychange', () => document.hidden || this.refresh(), { signal });
    queueMicrotask(() => this.refresh()); // once its owner is whole
  }

  /** Loads now. A reply to an earlier request that comes later is ignored. */
  async refresh() {
    clearTimeout(this.#timer);
    if (this.signal.aborted) return;
    const turn = ++this.#turn;
    let wait;
    try {
      const data = await this.load();
      if (turn !== this.#turn) return;
      [this.data, this.error] = [data, undefined];
      wait = typeof this.every === 'function' ? this.every(data) : this.every;
    } catch (error) {
      if (turn !== this.#turn) return;
      this.error = /** @type {Error} */ (error);
      const mayPass = error instanceof Offline || (error instanceof Problem && error.status >= 500);
      wait = mayPass ? RETRY_MS : 0;
    }
    if (wait) this.#timer = setTimeout(() => document.hidden || this.refresh(), wait);
    redraw();
  }
}
