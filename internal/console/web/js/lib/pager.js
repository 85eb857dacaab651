/** The way through a list that the API gives a page at a time. */
export class Pager {
  /** @type {string[]} the cursors of the pages after the first, up to this one */
  #trail = [];

  /** @param {() => void} turned */
  constructor(turned) {
    this.turned = turned;
  }

  get cursor() {
    return this.#trail.at(-1);
  }

  /** @param {string} cursor */
  forward(cursor) {
    if (cursor !== this.cursor) this.#trail.push(cursor);
    this.turned();
  }

  back() {
    this.#trail.pop();
    this.turned();
  }

  rewind() {
    this.#trail = [];
    this.turned();
  }
}
