-- +goose Up

-- The conversations whose history is fetched after a gap, no further back than since.
CREATE TABLE places (
    platform TEXT NOT NULL,
    chat     TEXT NOT NULL,
    thread   TEXT NOT NULL,
    direct   INTEGER NOT NULL,
    since    INTEGER NOT NULL,
    used_at  INTEGER NOT NULL,
    PRIMARY KEY (platform, chat, thread)
) STRICT, WITHOUT ROWID;

-- From when on a platform's events may be missing, until its history has been fetched.
CREATE TABLE gaps (
    platform TEXT PRIMARY KEY,
    since    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
