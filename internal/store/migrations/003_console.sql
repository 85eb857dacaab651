-- What lists filter by, apart from the results, so that looking through all of it is quick.
-- status is empty until the task has ended. The rows of older tasks are filled in by fillSearch.
CREATE TABLE tandem_search (
    task    BIGINT_KEY REFERENCES tandem_tasks ON DELETE CASCADE,
    status  TEXT NOT NULL,
    verdict TEXT NOT NULL,
    skill   TEXT NOT NULL,
    took    BIGINT NOT NULL,
    job     TEXT NOT NULL,
    words   TEXT NOT NULL
);

CREATE TABLE tandem_batches (
    seq     SERIAL_KEY,
    id      TEXT NOT NULL UNIQUE,
    job     TEXT NOT NULL,
    created BIGINT NOT NULL,
    layout  BYTEA NOT NULL
);

-- A row holds its task in pending until that is queued, and then names it. task is no reference,
-- since the row outlasts it. A row that could not be read has neither.
CREATE TABLE tandem_rows (
    batch      BIGINT NOT NULL REFERENCES tandem_batches ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    task       BIGINT,
    doubted    BOOLEAN NOT NULL,
    correction BYTEA,
    pending    BYTEA,
    content    BYTEA NOT NULL,
    PRIMARY KEY (batch, number)
);
CREATE INDEX tandem_rows_pending ON tandem_rows (batch, number) WHERE pending IS NOT NULL;
