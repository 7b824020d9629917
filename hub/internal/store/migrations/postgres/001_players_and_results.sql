-- The SQLite migration of this name says what the columns mean. Text has the
-- collation "C", so that it sorts as it does there, whatever the locale.

-- +goose Up
CREATE TABLE players (
    id            TEXT COLLATE "C" PRIMARY KEY,
    name          TEXT COLLATE "C" NOT NULL,
    name_key      TEXT COLLATE "C" UNIQUE,
    password_hash TEXT COLLATE "C" NOT NULL,
    admin         BOOLEAN NOT NULL,
    created_at    BIGINT NOT NULL
);

CREATE TABLE logins (
    token_hash BYTEA PRIMARY KEY,
    player_id  TEXT COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    expires_at BIGINT NOT NULL,
    end_code   TEXT COLLATE "C" NOT NULL DEFAULT '',
    end_text   TEXT COLLATE "C" NOT NULL DEFAULT ''
);
CREATE INDEX logins_by_player ON logins (player_id);
CREATE UNIQUE INDEX one_login_each ON logins (player_id) WHERE end_code = '';

CREATE TABLE mutes (
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    name_key  TEXT COLLATE "C" NOT NULL,
    name      TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (player_id, name_key)
);

CREATE TABLE bans (
    target_key    TEXT COLLATE "C" PRIMARY KEY,
    target        TEXT COLLATE "C" NOT NULL,
    player_id     TEXT COLLATE "C",
    first_address BYTEA,
    last_address  BYTEA,
    reason        TEXT COLLATE "C" NOT NULL,
    banned_by     TEXT COLLATE "C" NOT NULL,
    ends_at       BIGINT NOT NULL
);

CREATE TABLE matches (
    id          TEXT COLLATE "C" PRIMARY KEY,
    room_id     TEXT COLLATE "C" NOT NULL,
    game        TEXT COLLATE "C" NOT NULL,
    options     TEXT COLLATE "C" NOT NULL,
    steps       BIGINT NOT NULL,
    duration_ms BIGINT NOT NULL,
    ended_at    BIGINT NOT NULL
);
CREATE INDEX matches_by_end ON matches (ended_at, id);
CREATE INDEX matches_by_game ON matches (game, ended_at, id);

CREATE TABLE match_seats (
    match_id  TEXT COLLATE "C" NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat      BIGINT NOT NULL,
    player_id TEXT COLLATE "C" NOT NULL,
    name      TEXT COLLATE "C" NOT NULL,
    outcome   TEXT COLLATE "C" NOT NULL,
    score     BIGINT NOT NULL,
    rating    BIGINT NOT NULL,
    change    BIGINT NOT NULL,
    PRIMARY KEY (match_id, seat)
);
CREATE INDEX match_seats_by_player ON match_seats (player_id);

CREATE TABLE standings (
    game      TEXT COLLATE "C" NOT NULL,
    rated     BOOLEAN NOT NULL,
    options   TEXT COLLATE "C" NOT NULL,
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    points    BIGINT NOT NULL,
    played    BIGINT NOT NULL,
    won       BIGINT NOT NULL,
    drawn     BIGINT NOT NULL,
    PRIMARY KEY (player_id, game, rated, options)
);
CREATE INDEX standings_by_points ON standings (game, rated, options, points DESC);

CREATE TABLE health (
    id     BIGINT PRIMARY KEY,
    checks BIGINT NOT NULL
);
