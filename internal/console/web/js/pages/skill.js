// One skill: its form to try, its examples and its record.

import { Action } from '../lib/action.js';
import { api } from '../lib/api.js';
import { focusOn, h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { pretty } from '../lib/json.js';
import { href } from '../lib/route.js';
import { backLink, button, card, codeBlock, empty, failure, fold, form, loaded, pageHead } from '../parts/basics.js';
import { Run } from '../parts/run.js';
import { SchemaForm } from '../parts/schemaform.js';
import { brief, formView } from '../parts/value.js';
import { effectPill, recordView } from './skills.js';

/** @import { Page, Skill, SkillList } from '../types.js' */

/** @type {Page} */
export function skillPage({ item: name, signal }) {
  /** @type {Feed<SkillList>} */
  const feed = new Feed(signal, () => api.get('v1/skills?records=true'), 10_000);
  const trying = new Action();
  /** @type {SchemaForm | undefined} */
  let fields;
  /** @type {Run | undefined} */
  let run;

  /** @param {SchemaForm} filled */
  const execute = (filled) => trying.run(async () => {
    const args = filled.read();
    const given = Object.entries(args).map(([field, value]) => `${field} = ${brief(value, 60)}`).join(', ');
    const { task_id: id } = await api.submit({ input: `Try ${name}${given && ` with ${given}`}`, skill: name, form: args });
    run = new Run(signal, id);
  });

  /** @param {Skill} skill @param {SchemaForm} filled */
  const tryCard = (skill, filled) => card('Try its executor', form('form.stack', () => execute(filled),
    h('p.hint', 'You fill the form in place of a model.', effectPill(skill) && ' This runs for real, and asks for approval as any task would.'),
    filled.view(),
    failure(trying.error),
    h('div.actions', button('Run', { type: 'submit', class: 'primary', icon: 'compute', busy: trying.busy }))),
  fold(`schema of ${name}`, 'The form as JSON Schema', () => codeBlock('Schema', pretty(skill.schema))));

  /** @param {Skill} skill @param {SchemaForm} filled */
  const examplesCard = ({ examples = [] }, filled) => card('Examples',
    examples.length === 0 && h('p.hint', 'It has none. Examples teach the router and the worker, so add some to its file.'),
    h('ul.rows.skill-examples', examples.map(({ task, args, value }) => h('li',
      h('p', task, value !== undefined && h('span.muted', ` → ${brief(value, 60)}`)),
      formView(args),
      h('div.actions',
        button('Use this form', { class: 'small', onclick: () => { filled.fill(args); focusOn('.schema-form :is(input, select, textarea)'); } }),
        button('Ask it', { class: 'small quiet', href: href('ask', '', { task }) }))))));

  return () => [
    backLink('All skills', href('skills')),
    loaded(feed, (list) => {
      const skill = list.skills.find((other) => other.name === name);
      if (!skill) return [pageHead(name, null), empty('search', 'There is no such skill', 'Its file may have been removed or renamed.')];
      if (!fields) {
        fields = new SchemaForm(skill.schema);
        if (!effectPill(skill)) fields.fill(skill.examples?.[0]?.args);
      }
      return [
        pageHead(name, skill.description, effectPill(skill)),
        h('div.columns',
          h('div.stack', tryCard(skill, fields), run?.view()),
          h('div.stack',
            card('Record', recordView(list, name), h('p', h('a', { href: href('tasks', '', { skill: name }) }, 'Its tasks'))),
            examplesCard(skill, fields))),
      ];
    }),
  ];
}
