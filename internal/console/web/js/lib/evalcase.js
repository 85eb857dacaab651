import { isNumber, isObject, plain } from './json.js';

/** @import { TaskRecord } from '../types.js' */

/** What the task came to, as a suite's `expect`. @param {TaskRecord} record */
function expectation({ task, result: { value, answer, route, steps } }) {
  if (task.skills) {
    const args = Object.entries(steps?.[0]?.args ?? {}).map(([name, given]) => [name, [given]]);
    return route?.skill ? { skill: route.skill, args: Object.fromEntries(args) } : { skill: null };
  }
  if (isNumber(value)) return { number: value };
  if (isObject(value)) return { json: value };
  return { any_of: [value === undefined || Array.isArray(value) ? (answer ?? '') : plain(value)] };
}

/** One line of a suite for `tandem eval`, with the present fixed as the task saw it. @param {TaskRecord} record */
export function evalCase(record) {
  const { input, schema, documents, skills, skill, history } = record.task;
  const now = record.task.now ?? record.trace.find(({ kind }) => kind === 'route')?.data?.now;
  return JSON.stringify({ id: record.result.id, input, now, schema, documents, skills, skill, history, expect: expectation(record) });
}
