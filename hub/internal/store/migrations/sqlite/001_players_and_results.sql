-- Times are Unix milliseconds.

-- +goose Up
CREATE TABLE players (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    name_key      TEXT UNIQUE, -- the folded name of an account, and NULL for a guest
    password_hash TEXT NOT NULL,
    admin         INTEGER NOT NULL,
    created_at    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A login that has ended stays for a while, so that its client can be told why.
CREATE TABLE logins (
    token_hash BLOB PRIMARY KEY,
    player_id  TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
    expires_at INTEGER NOT NULL,
    end_code   TEXT NOT NULL DEFAULT '',
    end_text   TEXT NOT NULL DEFAULT ''
) STRICT, WITHOUT ROWID;
CREATE INDEX logins_by_player ON logins (player_id);
CREATE UNIQUE INDEX one_login_each ON logins (player_id) WHERE end_code = '';

CREATE TABLE mutes (
    player_id TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
    name_key  TEXT NOT NULL,
    name      TEXT NOT NULL,
    PRIMARY KEY (player_id, name_key)
) STRICT, WITHOUT ROWID;

-- A ban outlasts its account. Addresses are 16 bytes, with IPv4 mapped into IPv6.
CREATE TABLE bans (
    target_key    TEXT PRIMARY KEY,
    target        TEXT NOT NULL,
    player_id     TEXT,
    first_address BLOB,
    last_address  BLOB,
    reason        TEXT NOT NULL,
    banned_by     TEXT NOT NULL,
    ends_at       INTEGER NOT NULL -- the largest integer for never
) STRICT, WITHOUT ROWID;

CREATE TABLE matches (
    id          TEXT PRIMARY KEY,
    room_id     TEXT NOT NULL,
    game        TEXT NOT NULL,
    options     TEXT NOT NULL, -- a JSON object
    steps       INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL,
    ended_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX matches_by_end ON matches (ended_at, id);
CREATE INDEX matches_by_game ON matches (game, ended_at, id);

-- A result outlasts its guests, so it has their names and no foreign key to them.
CREATE TABLE match_seats (
    match_id  TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat      INTEGER NOT NULL,
    player_id TEXT NOT NULL, -- empty for a bot
    name      TEXT NOT NULL,
    outcome   TEXT NOT NULL,
    score     INTEGER NOT NULL,
    rating    INTEGER NOT NULL, -- after the match, or 0 if it was not rated
    change    INTEGER NOT NULL,
    PRIMARY KEY (match_id, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX match_seats_by_player ON match_seats (player_id);

CREATE TABLE standings (
    game      TEXT NOT NULL,
    rated     INTEGER NOT NULL,
    options   TEXT NOT NULL, -- a JSON object with sorted keys, which sets a game's boards apart
    player_id TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
    points    INTEGER NOT NULL, -- the rating, or the best score
    played    INTEGER NOT NULL,
    won       INTEGER NOT NULL,
    drawn     INTEGER NOT NULL,
    PRIMARY KEY (player_id, game, rated, options)
) STRICT, WITHOUT ROWID;
CREATE INDEX standings_by_points ON standings (game, rated, options, points DESC);

-- Filler, rewritten to learn whether the database takes writes.
CREATE TABLE health (
    id     INTEGER PRIMARY KEY,
    checks INTEGER NOT NULL
) STRICT;
