import { redraw } from './dom.js';

/** Something that a button starts: it runs once at a time, and keeps its error for the page to show. */
export class Action {
  busy = false;
  error = '';

  /** @param {() => Promise<unknown>} work */
  async run(work) {
    if (this.busy) return;
    this.busy = true;
    this.error = '';
    redraw();
    try {
      await work();
    } catch (error) {
      this.error = /** @type {Error} */ (error).message;
    }
    this.busy = false;
    redraw();
  }
}
