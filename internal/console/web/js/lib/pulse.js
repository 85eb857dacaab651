// What every page shows in its frame. Asking for it also notices when the server goes and comes back.

import { api } from './api.js';
import { Feed } from './feed.js';

/** @import { Fleet, TaskList } from '../types.js' */

const EVERY_MS = 2000;
const forever = new AbortController().signal;

/** @type {Feed<Fleet>} */
export const fleet = new Feed(forever, () => api.get('v1/endpoints'), EVERY_MS);

/** @type {Feed<TaskList>} */
export const waitingTasks = new Feed(forever, () => api.get('v1/tasks?status=waiting&limit=20'), EVERY_MS);
