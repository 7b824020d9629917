-- Times are Unix milliseconds.

-- +goose Up
CREATE TABLE players (
    id    TEXT PRIMARY KEY,
    name  TEXT NOT NULL,
    guest INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE logins (
    token_hash BLOB PRIMARY KEY,
    player_id  TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX logins_by_player ON logins (player_id);

CREATE TABLE matches (
    id          TEXT PRIMARY KEY,
    room_id     TEXT NOT NULL,
    game        TEXT NOT NULL,
    options     TEXT NOT NULL, -- a JSON object
    steps       INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL,
    ended_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX matches_by_end ON matches (ended_at);

-- A result outlasts its guests, so it has their names and no foreign key to them.
CREATE TABLE match_seats (
    match_id  TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat      INTEGER NOT NULL,
    player_id TEXT NOT NULL,
    name      TEXT NOT NULL,
    outcome   TEXT NOT NULL,
    score     INTEGER NOT NULL,
    PRIMARY KEY (match_id, seat)
) STRICT, WITHOUT ROWID;

-- Filler, rewritten to learn whether the database takes writes.
CREATE TABLE health (
    id     INTEGER PRIMARY KEY,
    checks INTEGER NOT NULL
) STRICT;
