// Skills: what tandem can do, and how each has fared.

import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { count, duration } from '../lib/format.js';
import { href } from '../lib/route.js';
import { callout, loaded, pageHead, pill } from '../parts/basics.js';
import { outcomes } from '../parts/verdict.js';

/** @import { Page, Skill, SkillList } from '../types.js' */

/** @type {Record<string, string>} */
const EFFECTS = { revertible_write: 'Changes things', withheld_emission: 'Makes drafts', unrecoverable_emission: 'Cannot be undone' };

/** @param {Skill} skill */
export const effectPill = ({ effect }) => EFFECTS[effect] && pill('warn', EFFECTS[effect]);

/** @param {SkillList} list @param {string} name */
export function recordView({ records = {} }, name) {
  if (!Object.hasOwn(records, name)) return h('p.hint', 'No tasks yet');
  const record = records[name];
  return h('div.record', outcomes(record, record.tasks), h('p.hint', `${count(record.tasks, 'task')}, ${duration(record.mean_seconds * 1000)} on average`));
}

/** @param {NonNullable<SkillList['files']>[number]} file */
const mistakesView = ({ path, skill, mistakes = [] }) => mistakes.length > 0 && callout('bad',
  h('p', h('strong', path), skill ? ` has mistakes, so ${skill} runs in its last good version.` : ' has mistakes, and is not in use.'),
  h('ul', mistakes.map(({ line, message }) => h('li', line && `Line ${line}: `, message))));

/** @type {Page} */
export function skillsPage({ signal }) {
  /** @type {Feed<SkillList>} */
  const feed = new Feed(signal, () => api.get('v1/skills?records=true'), 10_000);
  return () => [
    pageHead('Skills', 'A skill is a form that a model can fill, and code that does the work.'),
    loaded(feed, (list) => [
      list.files?.map(mistakesView),
      h('ul.tiles', list.skills.map((skill) => h('li.card.tile', { key: skill.name },
        h('header.card-head',
          h('h2', h('a', { href: href('skills', skill.name) }, skill.name)),
          effectPill(skill) || (list.files?.some((file) => file.skill === skill.name) && pill('quiet', 'Yours'))),
        h('p.grow', skill.description),
        recordView(list, skill.name)))),
      h('p.hint', h('code', 'tandem skills new NAME'), ' writes a working skill of your own, in one YAML file.'),
    ]),
  ];
}
