-- +goose Up

-- The content of an outgoing file, as raw bytes, in pieces that are in the order of their rows.
CREATE TABLE outbox_pieces (
    message INTEGER NOT NULL REFERENCES outbox ON DELETE CASCADE,
    data    BLOB NOT NULL
) STRICT;
CREATE INDEX outbox_pieces_by_message ON outbox_pieces (message);

-- These spare each start a pass over all sessions.
CREATE INDEX sessions_standing ON sessions (owner) WHERE NOT closed AND owner LIKE '%:';
CREATE INDEX sessions_closed ON sessions (active_at) WHERE closed;
