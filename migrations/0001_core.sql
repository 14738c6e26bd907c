-- +goose Up
-- Times are Unix milliseconds. BLOB columns hold JSON unless said otherwise.

-- Events that were acknowledged to a platform and are not yet handled.
CREATE TABLE inbox (
    id    INTEGER PRIMARY KEY,
    event BLOB NOT NULL
) STRICT;

-- What has been accepted before, so that a redelivery is dropped.
CREATE TABLE seen (
    platform TEXT NOT NULL,
    id       TEXT NOT NULL,
    at       INTEGER NOT NULL,
    PRIMARY KEY (platform, id)
) STRICT, WITHOUT ROWID;

-- Versions of messages that a platform does not show yet.
CREATE TABLE outbox (
    id      INTEGER PRIMARY KEY,
    message BLOB NOT NULL
) STRICT;

-- What a platform shows of the messages that may still change.
CREATE TABLE shown (
    key   TEXT PRIMARY KEY,
    parts BLOB NOT NULL,
    at    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE sessions (
    id        TEXT PRIMARY KEY,
    owner     TEXT NOT NULL,
    label     TEXT NOT NULL COLLATE NOCASE,
    starting  INTEGER NOT NULL,
    closed    INTEGER NOT NULL,
    active_at INTEGER NOT NULL,
    -- The first event of whatever a crash would cut off, or 0.
    live_from INTEGER NOT NULL,
    details   BLOB NOT NULL
) STRICT;
CREATE INDEX sessions_by_label ON sessions (label) WHERE NOT closed;
CREATE INDEX sessions_by_owner ON sessions (owner, active_at) WHERE NOT closed;
CREATE INDEX sessions_by_activity ON sessions (active_at) WHERE NOT closed;

CREATE TABLE bindings (
    platform TEXT NOT NULL,
    chat     TEXT NOT NULL,
    thread   TEXT NOT NULL,
    session  TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    PRIMARY KEY (platform, chat, thread)
) STRICT, WITHOUT ROWID;
CREATE INDEX bindings_by_session ON bindings (session);

-- Prompts that wait for their turn.
CREATE TABLE queue (
    id      INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    prompt  BLOB NOT NULL
) STRICT;
CREATE INDEX queue_by_session ON queue (session);

-- The transcript. A row holds consecutive events, and last is the number of the latest.
CREATE TABLE events (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    last    INTEGER NOT NULL,
    records BLOB NOT NULL,
    UNIQUE (session, last)
) STRICT;

-- What a button that works once, such as Retry, would do.
CREATE TABLE offers (
    id    TEXT PRIMARY KEY,
    at    INTEGER NOT NULL,
    offer BLOB NOT NULL
) STRICT;

-- People who got their role by pairing or from an admin, not from the configuration.
CREATE TABLE members (
    platform TEXT NOT NULL,
    id       TEXT NOT NULL,
    admin    INTEGER NOT NULL,
    PRIMARY KEY (platform, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE pairing_codes (
    sha256   TEXT PRIMARY KEY,
    -- The only platform on which the code works, or empty for any.
    platform TEXT NOT NULL,
    expires  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Risks that an admin has accepted.
CREATE TABLE consents (
    name TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TABLE audit (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    person  TEXT NOT NULL,
    action  TEXT NOT NULL,
    session TEXT NOT NULL,
    detail  TEXT NOT NULL
) STRICT;
