// Office: a simulated place in which to watch the agent change things.

import { Action } from '../lib/action.js';
import { api, path } from '../lib/api.js';
import { focusOn, h } from '../lib/dom.js';
import { Feed } from '../lib/feed.js';
import { size } from '../lib/format.js';
import { button, card, failure, fold, loaded, pageHead, pill } from '../parts/basics.js';
import { Composer } from '../parts/composer.js';
import { icon } from '../parts/icons.js';
import { Run } from '../parts/run.js';
import { OFFICE_EXAMPLES } from './examples.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Office, Page, Task } from '../types.js' */
/** @typedef {(item: object) => Child} Flag marks an item that is new or changed */

const DAY_MS = 86_400_000;
const dayFormat = new Intl.DateTimeFormat('en-GB', { weekday: 'short', day: 'numeric', month: 'short', timeZone: 'UTC' });

/** @param {string} date */
const day = (date) => dayFormat.format(new Date(date));

/** @param {Office} office @param {Flag} flag */
function calendar({ now, events }, flag) {
  const week = Array.from({ length: 5 }, (_, i) => new Date(Date.parse(now) + i * DAY_MS).toISOString().slice(0, 10));
  const days = [...new Set([...week, ...events.map(({ date }) => date)])].sort();
  return card('Calendar', h('div.week', days.map((date) => h('div', { key: date },
    h('h3', { class: date === week[0] && 'today' }, day(date), date === week[0] && h('span.unseen', ', today')),
    h('ul', events.filter((event) => event.date === date).sort((a, b) => a.start_time.localeCompare(b.start_time)).map((event) =>
      h('li.meeting', { key: event.id },
        h('p.hint', `${event.start_time}–${event.end_time}`),
        h('strong', event.title), ' ', flag(event),
        h('p.hint', [event.location, event.attendees?.join(', ')].filter(Boolean).join(' · ')))))))));
}

/** @param {string} title @param {string} ifNone @param {Child[]} items */
const listCard = (title, ifNone, items) => card(title, items.length ? h('ul.rows.padded', items) : h('p.hint', ifNone));

/** @param {Office} office */
const inbox = ({ inbox: mails }) => card('Inbox', h('div', mails.toReversed().map((mail) => fold(`mail ${mail.id}`,
  h('span.mail', h('strong', mail.name), h('span', mail.subject), h('span.muted', day(mail.date))),
  () => [h('p.hint', `${mail.from}, ${mail.time}`), h('p.prose', mail.body)]))));

/** @param {Office} office @param {Flag} flag */
const made = ({ files, sent, messages, reminders, memories }, flag) => [
  listCard('Files', 'No files. Ask for a spreadsheet or a deck.', files.map((file) => h('li.card-head', { key: file.name },
    h('a.with-icon', { href: path`v1/office/files/${file.name}`, download: file.name }, icon('download'), file.name),
    h('span.muted', flag(file), ' ', size(file.bytes))))),
  listCard('Sent', 'No mail or message has gone out.', [
    ...sent.map((mail) => h('li', { key: mail.id }, h('p', h('strong', mail.subject), ` to ${mail.to} `, flag(mail)), h('p.prose.muted', mail.body))),
    ...messages.map((message) => h('li', { key: message.id }, h('p', h('strong', 'Message'), ` to ${message.to} `, flag(message)), h('p.prose.muted', message.text))),
  ]),
  listCard('Reminders and memories', 'None is set or saved.', [
    ...reminders.map((reminder) => h('li', { key: reminder.id }, h('strong', `${day(reminder.date)}, ${reminder.time} `), reminder.text, ' ', flag(reminder))),
    ...memories.map((memory) => h('li', { key: memory.id }, memory.fact, ' ', flag(memory))),
  ]),
];

/** @type {Page} */
export function officePage({ signal }) {
  /** Every item as it stood on arrival. @type {Set<string> | undefined} */
  let atFirst;
  /** @type {Feed<Office>} */
  const office = new Feed(signal, () => api.get('v1/office'), 1500);
  const composer = new Composer();
  const resetting = new Action();
  let isAsking = false;
  /** @type {Run | undefined} */
  let run;

  /** @param {Task} task */
  async function submit(task) {
    if (run?.isUnderWay) throw new Error('Wait for the task below, or stop it.');
    const { task_id: id } = await api.submit({ ...task, world: 'office' });
    run = new Run(signal, id);
  }
  const send = () => composer.send(submit);

  /** @param {boolean} asking */
  function ask(asking) {
    isAsking = asking;
    focusOn('.page-head .actions > :last-child');
  }
  const reset = () => resetting.run(async () => {
    await api.post('v1/office/reset');
    await office.refresh();
    atFirst = run = undefined;
    ask(false);
  });
  const resetButtons = () => (isAsking
    ? [button('Discard every change', { class: 'danger', busy: resetting.busy, onclick: reset }), button('Keep', { onclick: () => ask(false) })]
    : button('Reset', { icon: 'undo', onclick: () => ask(true) }));

  const agent = () => h('div.stack',
    composer.view({
      placeholder: 'Tell the agent what to do…', submit: send, bare: true,
      buttons: button('Ask', { class: 'primary', icon: 'up', busy: composer.sending.busy, onclick: send }),
    }),
    run?.view(),
    OFFICE_EXAMPLES.map((input) => h('button.example', { type: 'button', onclick: () => composer.sending.run(() => submit({ input })) }, input)));

  /** @param {Office} state */
  function desk(state) {
    const before = (atFirst ??= new Set(Object.values(state).flat().map((item) => JSON.stringify(item))));
    /** @type {Flag} */
    const flag = (item) => !before.has(JSON.stringify(item)) && pill('live', 'New');
    return [calendar(state, flag), h('div.made', made(state, flag)), inbox(state)];
  }

  return () => [
    pageHead('Office', 'A simulated inbox, calendar and folder for trying the agent. Nothing leaves it.', resetButtons()),
    failure(resetting.error),
    h('div.office', agent(), h('div.desk', loaded(office, desk))),
  ];
}
