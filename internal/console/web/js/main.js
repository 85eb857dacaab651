// Starts the console, and opens the page that the address names.

import { connection, greet } from './lib/api.js';
import { focusOn, h, mount } from './lib/dom.js';
import { Feed } from './lib/feed.js';
import { capital } from './lib/format.js';
import { keepsDigits } from './lib/json.js';
import { currentPlace, href } from './lib/route.js';
import { restoreTheme } from './lib/theme.js';
import { approvalsPage } from './pages/approvals.js';
import { askPage } from './pages/ask.js';
import { batchPage } from './pages/batch.js';
import { batchesPage } from './pages/batches.js';
import { fleetPage } from './pages/fleet.js';
import { officePage } from './pages/office.js';
import { signInPage } from './pages/signin.js';
import { skillPage } from './pages/skill.js';
import { skillsPage } from './pages/skills.js';
import { taskPage } from './pages/task.js';
import { tasksPage } from './pages/tasks.js';
import { button, empty, loaded } from './parts/basics.js';
import { shell } from './parts/shell.js';

/** @import { Page } from './types.js' */

/** Each section's own page, and the page of one of its items. @type {Map<string, Page[]>} */
const SECTIONS = new Map([
  ['ask', [askPage, askPage]],
  ['tasks', [tasksPage, taskPage]],
  ['batch', [batchesPage, batchPage]],
  ['approvals', [approvalsPage]],
  ['office', [officePage]],
  ['fleet', [fleetPage]],
  ['skills', [skillsPage, skillPage]],
]);

/** @type {Page} */
const missingPage = () => () => [h('h1.unseen', 'Not found'), empty('search', 'There is no such page', button('Ask something', { href: href('ask') }))];

let visits = 0;
let leave = new AbortController();

function open() {
  leave.abort();
  leave = new AbortController();
  const { page: section, item, query } = currentPlace();
  const page = SECTIONS.get(section)?.[item ? 1 : 0] ?? missingPage;
  document.title = `${page === missingPage ? 'Not found' : capital(section)} · tandem`;
  return { section, visit: ++visits, view: page({ item, query, signal: leave.signal }) };
}

function start() {
  const greeting = new Feed(new AbortController().signal, () => greet().then(() => true));
  const signIn = signInPage();
  let shown = open();
  addEventListener('hashchange', () => {
    shown = open();
    scrollTo(0, 0);
    focusOn('main');
  });
  return () => {
    if (!greeting.data) return h('main.alone', loaded(greeting, () => null));
    return connection.needsToken ? signIn() : shell([...SECTIONS.keys()], shown.section, h('div.page', { key: shown.visit }, shown.view()));
  };
}

const tooOld = () => h('main.alone', empty('alert', 'This browser would round long numbers', 'Update it to use the console.'));

restoreTheme();
mount(/** @type {Element} */ (document.getElementById('console')), keepsDigits ? start() : tooOld);
