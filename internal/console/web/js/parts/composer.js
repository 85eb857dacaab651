// The box in which a task is written, with its files, its schema and its folder.

import { Action } from '../lib/action.js';
import { focusOn, h } from '../lib/dom.js';
import { base64, MOST_BYTES } from '../lib/files.js';
import { size } from '../lib/format.js';
import { parseTyped } from '../lib/json.js';
import { bind, button, dropZone, failure, field, fileButton } from './basics.js';
import { icon } from './icons.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Task } from '../types.js' */

export class Composer {
  typed = { input: '', schema: '', root: '' };
  /** @type {File[]} */
  files = [];
  shows = { schema: false, root: false };
  sending = new Action();

  /** Hands the task over, and clears the box if it was taken. @param {(task: Task) => Promise<void>} take */
  send(take) {
    return this.sending.run(async () => {
      const [sent, files] = [{ ...this.typed }, this.files];
      if (!sent.input.trim()) throw new Error('Type a task first.');
      if (files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) throw new Error(`The files may take ${size(MOST_BYTES)} together. Remove one.`);
      await take({
        input: sent.input,
        schema: this.shows.schema && sent.schema.trim() ? parseTyped(sent.schema, 'The schema') : undefined,
        root: (this.shows.root && sent.root.trim()) || undefined,
        documents: files.length ? await Promise.all(files.map(async (file) => ({ name: file.name, data: await base64(file) }))) : undefined,
      });
      if (this.typed.input === sent.input) this.typed.input = '';
      this.files = this.files.filter((file) => !files.includes(file));
    });
  }

  /** @param {{placeholder: string, submit: () => void, buttons: Child, bare?: boolean}} how `bare` offers nothing but the text */
  view({ placeholder, submit, buttons, bare }) {
    const attach = (/** @type {File[]} */ files) => { this.files = [...this.files.filter((old) => !files.some(({ name }) => name === old.name)), ...files]; };
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      submit();
    };
    return h('div.composer', { key: 'composer', ...(bare ? {} : dropZone(attach)) },
      h('textarea.task-input', { 'aria-label': 'Task', placeholder, rows: 2, onkeydown, ...bind(this.typed, 'input') }),
      this.files.length > 0 && h('ul.attached', this.files.map((file) => this.#attachment(file))),
      this.shows.schema && field('JSON Schema of the answer',
        h('textarea.code', { name: 'schema', spellcheck: 'false', placeholder: '{"type": "object", "properties": {"total": {"type": "number"}}}', ...bind(this.typed, 'schema') })),
      this.shows.root && field('Folder to work in', h('input', { name: 'root', spellcheck: 'false', ...bind(this.typed, 'root') }),
        ['Its whole path on the server. The config must list it under ', h('code', 'roots'), '.']),
      failure(this.sending.error),
      h('div.composer-bar',
        h('div.actions', !bare && [fileButton('Attach', { multiple: true }, attach), this.#toggle('schema', 'Schema', 'braces'), this.#toggle('root', 'Folder', 'folder')]),
        h('div.actions', buttons)));
  }

  /** @param {File} file */
  #attachment(file) {
    const remove = () => { this.files = this.files.filter((other) => other !== file); focusOn('.task-input'); };
    return h('li', { key: file.name }, icon('file'), h('span', file.name), h('span.muted', size(file.size)),
      h('button.button.quiet.square', { type: 'button', 'aria-label': `Remove ${file.name}`, onclick: remove }, icon('cross')));
  }

  /** @param {'schema' | 'root'} part @param {string} label @param {import('./icons.js').IconName} name */
  #toggle(part, label, name) {
    const onclick = () => {
      this.shows[part] = !this.shows[part];
      focusOn(`.composer [name=${part}]`);
    };
    return button(label, { class: 'quiet', icon: name, 'aria-pressed': this.shows[part], onclick });
  }
}
