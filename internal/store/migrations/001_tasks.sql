-- Times are Unix milliseconds, and 0 means "not yet". JSON is kept as bytes, so that no database
-- rewrites its numbers or the order of its keys. The _KEY types are filled in for each database.

CREATE TABLE tandem_tasks (
    seq         SERIAL_KEY,
    id          TEXT NOT NULL UNIQUE,
    label       TEXT NOT NULL,
    job         TEXT NOT NULL,
    title       TEXT NOT NULL,
    fail_fast   BOOLEAN NOT NULL,
    unattended  BOOLEAN NOT NULL,
    created     BIGINT NOT NULL,
    status      TEXT NOT NULL,
    version     BIGINT NOT NULL,
    lane        INTEGER NOT NULL,
    turn        BIGINT NOT NULL,
    attempt     BIGINT NOT NULL,
    run         BIGINT NOT NULL,
    node        TEXT NOT NULL,
    crashes     INTEGER NOT NULL,
    events      BIGINT NOT NULL,
    since       BIGINT NOT NULL,
    expires     BIGINT NOT NULL,
    started     BIGINT NOT NULL,
    asked       BIGINT NOT NULL,
    ended       BIGINT NOT NULL,
    skill       TEXT NOT NULL,
    verdict     TEXT NOT NULL,
    result      BYTEA
);
CREATE INDEX tandem_tasks_status ON tandem_tasks (status, seq);
CREATE INDEX tandem_tasks_job ON tandem_tasks (job, status, lane, turn);
CREATE INDEX tandem_tasks_label ON tandem_tasks (label) WHERE label <> '';
CREATE INDEX tandem_tasks_line ON tandem_tasks (status, lane, turn, seq) WHERE status = 'queued';
CREATE INDEX tandem_tasks_expires ON tandem_tasks (status, expires) WHERE status = 'queued' AND expires > 0;
CREATE INDEX tandem_tasks_node ON tandem_tasks (node) WHERE node <> '';
CREATE INDEX tandem_tasks_ended ON tandem_tasks (ended) WHERE ended > 0;

-- Apart from the task's row, which is rewritten at every change of status.
CREATE TABLE tandem_inputs (
    task BIGINT_KEY REFERENCES tandem_tasks ON DELETE CASCADE,
    meta BYTEA,
    body BYTEA NOT NULL
);

CREATE TABLE tandem_keys (
    key    TEXT PRIMARY KEY,
    task   BIGINT NOT NULL UNIQUE REFERENCES tandem_tasks ON DELETE CASCADE,
    digest BYTEA NOT NULL
);

-- One row holds the events numbered low to high, as an array.
CREATE TABLE tandem_events (
    task   BIGINT NOT NULL REFERENCES tandem_tasks ON DELETE CASCADE,
    low    BIGINT NOT NULL,
    high   BIGINT NOT NULL,
    events BYTEA NOT NULL,
    PRIMARY KEY (task, low)
);

CREATE TABLE tandem_journal (
    seq   SERIAL_KEY,
    task  BIGINT NOT NULL REFERENCES tandem_tasks ON DELETE CASCADE,
    entry BYTEA NOT NULL
);
CREATE INDEX tandem_journal_task ON tandem_journal (task);

-- The digest covers an approval's id, skill and arguments.
CREATE TABLE tandem_decisions (
    task     BIGINT NOT NULL REFERENCES tandem_tasks ON DELETE CASCADE,
    digest   BYTEA NOT NULL,
    approved BOOLEAN NOT NULL,
    PRIMARY KEY (task, digest)
);

CREATE TABLE tandem_nodes (
    id   TEXT PRIMARY KEY,
    home TEXT NOT NULL,
    beat BIGINT NOT NULL
);
