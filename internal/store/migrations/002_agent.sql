-- With a shared database, the data folder whose process alone may run and undo the task.
ALTER TABLE tandem_tasks ADD COLUMN folder TEXT NOT NULL DEFAULT '';

-- The tasks of each session. history is what the task was shown, from its first run on.
CREATE TABLE tandem_turns (
    task    BIGINT_KEY REFERENCES tandem_tasks ON DELETE CASCADE,
    session TEXT NOT NULL,
    said    TEXT NOT NULL,
    history BYTEA
);
CREATE INDEX tandem_turns_session ON tandem_turns (session, task);

CREATE TABLE tandem_memories (
    seq   SERIAL_KEY,
    id    TEXT NOT NULL UNIQUE,
    fact  TEXT NOT NULL,
    saved BIGINT NOT NULL
);

-- An undo under way. It lapses when its node is no longer in tandem_nodes.
CREATE TABLE tandem_undoing (
    task  BIGINT_KEY REFERENCES tandem_tasks ON DELETE CASCADE,
    node  TEXT NOT NULL,
    token BIGINT NOT NULL
);
