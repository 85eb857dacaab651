// A form made from a JSON Schema. Simple fields get a control of their own, and any other takes JSON.

import { h } from '../lib/dom.js';
import { isNumber, isObject, parseTyped, plain } from '../lib/json.js';
import { bind, field } from './basics.js';

/** @typedef {{name: string, about?: string, required: boolean, nullable: boolean, kind: string, choices: unknown[]}} Field */

/** @param {any} schema @returns {Field[]} none, unless it describes an object's properties */
function fieldsOf(schema) {
  return Object.entries(isObject(schema?.properties) ? schema.properties : {}).map(([name, property]) => {
    const types = [property.type ?? []].flat();
    const [type, ...others] = types.filter((t) => t !== 'null');
    const choices = property.enum ?? (type === 'boolean' && others.length === 0 ? [true, false] : []);
    const simple = others.length === 0 && { string: 'text', number: 'number', integer: 'whole number' }[/** @type {string} */ (type)];
    return {
      name, choices, about: property.description,
      required: schema.required?.includes(name) ?? false,
      nullable: types.includes('null'),
      kind: choices.length ? 'choice' : simple || 'JSON',
    };
  });
}

export class SchemaForm {
  /** What each control holds. @type {Record<string, string>} */
  typed = Object.create(null);

  /** @param {unknown} schema */
  constructor(schema) {
    this.fields = fieldsOf(schema);
  }

  /** @param {unknown} value */
  fill(value) {
    for (const { name, kind } of this.fields) {
      const given = isObject(value) && Object.hasOwn(value, name) ? value[name] : null;
      this.typed[name] = given === null ? '' : kind === 'text' ? plain(given) : JSON.stringify(given);
    }
  }

  /** The value as typed; an empty field is left out, or null if it must be there. Throws if one cannot be read. */
  read() {
    return Object.fromEntries(this.fields.flatMap(({ name, kind, required, nullable }) => {
      const text = this.typed[name] ?? '';
      if (text === '' && required && !nullable) throw new Error(`The field ${name} needs a value.`);
      if (text === '') return required ? [[name, null]] : [];
      if (kind === 'text') return [[name, text]];
      return [[name, kind.endsWith('number') ? readNumber(text, name) : parseTyped(text, `The field ${name}`)]];
    }));
  }

  view() {
    return h('div.schema-form', this.fields.map(({ name, about, required, kind, choices }) => {
      const props = { 'aria-required': required, spellcheck: 'false', ...bind(this.typed, name) };
      const control = kind === 'choice'
        ? h('select', props, h('option', { value: '' }, 'Not stated'), choices.map((choice) => h('option', { value: JSON.stringify(choice) }, plain(choice))))
        : kind.endsWith('number') ? h('input', props) : h('textarea', { rows: 1, class: kind === 'JSON' && 'code', ...props });
      return field([name, h('span.kind', ` ${kind}${required ? '' : ', optional'}`)], control, about);
    }));
  }
}

/** @param {string} text @param {string} name */
function readNumber(text, name) {
  const value = /^\s*-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?\s*$/i.test(text) && parseTyped(text, name);
  if (!isNumber(value)) throw new Error(`The field ${name} needs a number, such as 1200.5.`);
  return value;
}
