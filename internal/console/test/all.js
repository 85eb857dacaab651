// Run by `make test-console`. The tests share a server, and those of the frame restart it, so they come last.

import './ask.js';
import './tasks.js';
import './batch.js';
import './approvals.js';
import './office.js';
import './skills.js';
import './fleet.js';
import './frame.js';
import './logic.js';
