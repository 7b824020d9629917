-- What the hubs of a cluster share. None of it is in a backup: each hub
-- registers itself and its rooms again in a database that lacks them.

-- +goose Up
CREATE TABLE cluster_hubs (
    id           TEXT PRIMARY KEY,
    name         TEXT NOT NULL,
    -- Where other hubs dial it, and where players do.
    address      TEXT NOT NULL,
    public       TEXT NOT NULL,
    fingerprint  TEXT NOT NULL,
    version      TEXT NOT NULL,
    max_rooms    BIGINT NOT NULL,
    -- The lease, and the start of the renewals that came without a gap.
    renewed_at   TIMESTAMPTZ NOT NULL,
    steady_since TIMESTAMPTZ NOT NULL,
    -- It gave the lease up.
    stopped      BOOLEAN NOT NULL
);

CREATE TABLE cluster_rooms (
    id         TEXT PRIMARY KEY,
    -- NULL once the room has ended, which ended then explains.
    number     BIGINT UNIQUE,
    ended      BIGINT NOT NULL DEFAULT 0,
    ended_at   TIMESTAMPTZ,
    -- A permanent room's name.
    permanent  TEXT UNIQUE,
    hub_id     TEXT NOT NULL,
    epoch      BIGINT NOT NULL,
    -- The token of a move that has been neither swapped nor cancelled.
    move       TEXT NOT NULL DEFAULT '',
    -- The latest copy. saved_at is in Unix milliseconds, by the hub's clock.
    summary    BYTEA,
    checkpoint BYTEA,
    saved_at   BIGINT NOT NULL DEFAULT 0,
    whole      BOOLEAN NOT NULL DEFAULT FALSE
) WITH (fillfactor = 50);
CREATE INDEX cluster_rooms_by_hub ON cluster_rooms (hub_id) WHERE number IS NOT NULL;

-- What a room's copy of this epoch did after saved_at counts for nothing.
CREATE TABLE cluster_takeovers (
    room_id  TEXT NOT NULL,
    epoch    BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    taken_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (room_id, epoch)
);

-- One row: the room number that was given last.
CREATE TABLE cluster_numbers (last BIGINT NOT NULL);
INSERT INTO cluster_numbers VALUES (0);
