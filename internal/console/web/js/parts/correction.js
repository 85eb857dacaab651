// The form in which a person corrects the value of one row of a batch.

import { Action } from '../lib/action.js';
import { h } from '../lib/dom.js';
import { parse, plain } from '../lib/json.js';
import { bind, button, failure, field, form, select } from './basics.js';
import { SchemaForm } from './schemaform.js';

/** @import { BatchRow } from '../types.js' */

/** Text that reads as JSON is taken as that, unless the schema wants text or lists it. @param {string} text @param {any} schema */
function valueOf(text, schema) {
  if (text.trim() === '') throw new Error('Give the right value.');
  if (schema?.enum?.includes(text)) return text;
  try {
    return [schema?.type].flat().includes('string') ? text : parse(text);
  } catch {
    return text;
  }
}

/**
 * @param {BatchRow} row @param {any} schema the batch's, if it has one
 * @param {(correction: {value: unknown, note?: string}) => Promise<void>} save @param {() => void} close
 */
export function correctionPart({ result, correction }, schema, save, close) {
  const before = correction ? correction.value : (result.value ?? result.answer);
  const typed = { value: plain(before), note: correction?.note ?? '' };
  const fields = new SchemaForm(schema);
  const hasFields = fields.fields.length > 0;
  fields.fill(before);
  const saving = new Action();
  const submit = () => saving.run(() => save({ value: hasFields ? fields.read() : valueOf(typed.value, schema), note: typed.note || undefined }));
  const control = () => (schema?.enum
    ? select(bind(typed, 'value'), 'Choose one', schema.enum.map(plain))
    : h('textarea', { rows: 1, ...bind(typed, 'value') }));
  return () => form('form.correction.stack', submit,
    hasFields ? fields.view() : field('Right value', control()),
    field('Note (optional)', h('input', bind(typed, 'note'))),
    failure(saving.error),
    h('div.actions', button('Save', { type: 'submit', class: 'primary', busy: saving.busy }), button('Discard', { onclick: close })));
}
