-- +goose Up

-- A session that is closed during a turn still has that turn's changes to sum up.
CREATE INDEX sessions_concluding ON sessions (id) WHERE closed AND live_from;
