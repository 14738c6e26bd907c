-- +goose Up

-- The harness's own slash commands. They are apart from the session's row, which changes often.
CREATE TABLE harness_commands (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    list    BLOB NOT NULL
) STRICT;
