// Ask: the front page, and a conversation once a task has been sent.

import { api, path } from '../lib/api.js';
import { focusOn, h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { count, randomName } from '../lib/format.js';
import { href, remember } from '../lib/route.js';
import { button, loaded, pageHead } from '../parts/basics.js';
import { Composer } from '../parts/composer.js';
import { icon } from '../parts/icons.js';
import { outageAdvice, Run } from '../parts/run.js';
import { badge, PROMISES } from '../parts/verdict.js';
import { EXAMPLES } from './examples.js';

/** @import { Page, Task } from '../types.js' */

const LATEST = '.run:last-of-type';
const MOST_TURNS = 20; // shown of a stored conversation

/** @type {[import('../parts/icons.js').IconName, string, string, string][]} */
const PRINCIPLES = [
  ['read', 'read', 'Models read', 'A small model picks a skill and fills in its form. It is not asked to solve.'],
  ['compute', 'compute', 'Code computes', 'The skill does the work from that form, exactly and the same each time.'],
  ['approvals', 'check', 'Checks decide', 'The form is held against your words, and the work against a second method.'],
];

const explainer = () => h('div.explainer',
  h('section', h('h2', 'How it works'), h('ol.story.principles', PRINCIPLES.map(([name, role, title, text]) =>
    h('li', { class: role }, h('span.dot', icon(name)), h('div', h('h3', title), h('p', text)))))),
  h('section', h('h2', 'What a verdict promises'),
    h('dl.promises', Object.entries(PROMISES).map(([verdict, promise]) => h('div', h('dt', badge({ verdict })), h('dd', promise))))));

const newSession = () => `console-${randomName()}`;

/** @type {Page} */
export function askPage({ item, query, signal }) {
  const composer = new Composer();
  composer.typed.input = query.get('task') ?? '';
  let session = item;
  let spare = newSession(); // made ahead, so that a retry is the same task
  /** @type {Run[]} */
  let runs = [];
  let unshown = 0;
  let known = !item;

  const stored = new Feed(signal, async () => {
    if (known) return true;
    const { tasks } = await api.get(path`v1/sessions/${item}`);
    runs = tasks.slice(-MOST_TURNS).map((/** @type {{task_id: string}} */ turn) => new Run(signal, turn.task_id));
    unshown = tasks.length - runs.length;
    return (known = true);
  });

  /** @param {Task} task @param {boolean} followsUp */
  async function submit(task, followsUp) {
    const { task_id: id } = await api.submit({ ...task, session: followsUp ? session : spare });
    if (signal.aborted) return;
    if (!followsUp) [session, spare, runs, unshown] = [spare, newSession(), [], 0];
    runs.push(new Run(signal, id));
    remember(href('ask', session));
    const wasTyping = document.activeElement?.matches('.task-input') && matchMedia('(pointer: fine)').matches; // a phone's keys would hide the answer
    focusOn(wasTyping ? '.task-input' : LATEST, () => (followsUp ? document.querySelector(LATEST)?.scrollIntoView() : scrollTo(0, 0)));
  }

  const askAnew = () => composer.send((task) => submit(task, false));
  const followUp = () => composer.send((task) => {
    // A follow-up is shown only the answers that exist when it starts.
    if (runs.at(-1)?.isUnderWay) throw new Error('Wait for the answer above, or stop it, before you follow up.');
    return submit(task, true);
  });

  const front = () => h('div.front', { key: 'front' },
    h('header.hero',
      h('h1', 'Small models, ', h('span', 'checked answers')),
      h('p.about', 'Give tandem a task. It shows how it got the answer, and how far you can trust it.')),
    outageAdvice(),
    composer.view({
      placeholder: 'Ask about numbers, dates, units, a table or a document…',
      submit: askAnew,
      buttons: button('Ask', { class: 'primary', icon: 'up', busy: composer.sending.busy, onclick: askAnew }),
    }),
    h('ul.examples', { 'aria-label': 'Examples' }, EXAMPLES.map(({ label, task }) => h('li',
      h('button.example', { type: 'button', onclick: () => composer.sending.run(() => submit(task, false)) }, h('strong', label), h('span', task.input))))),
    explainer());

  const conversation = () => [
    pageHead('Ask', null, button('Start over', { icon: 'plus', href: href('ask') })),
    loaded(stored, () => h('div.thread',
      unshown > 0 && h('p.hint', `${count(unshown, 'earlier task')} of this conversation are not shown.`),
      runs.map((run) => run.view()),
      composer.view({
        placeholder: 'Follow up…',
        submit: followUp,
        buttons: [
          button('Ask as new', { onclick: askAnew }),
          button('Follow up', { class: 'primary', icon: 'up', busy: composer.sending.busy, onclick: followUp }),
        ],
      }),
      h('p.hint', 'A follow-up sees the questions and answers above, but not their files. A new question is easier to verify.'))),
  ];

  return () => (session ? conversation() : front());
}
