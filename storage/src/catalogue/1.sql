-- Times are seconds since 1970. Nets, shards, books and checkpoints go by their SHA-256, in hexadecimal.

CREATE TABLE run (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    seed     INTEGER NOT NULL,
    created  INTEGER NOT NULL,
    start    TEXT REFERENCES nets, -- NULL for the hand-written evaluation, as in each `champion`
    champion TEXT REFERENCES nets,
    checkpoint TEXT,
    pinned   TEXT REFERENCES nets, -- published in the champion's place, until the next promotion
    approved TEXT REFERENCES nets,
    book     TEXT REFERENCES books,
    approved_book TEXT REFERENCES books,
    notified INTEGER NOT NULL DEFAULT 0 -- the last event that the webhook is done with
) STRICT;

CREATE TABLE nets (
    id         TEXT PRIMARY KEY,
    shape      TEXT NOT NULL,
    bytes      INTEGER NOT NULL,
    parent     TEXT REFERENCES nets,
    generation INTEGER REFERENCES generations, -- NULL for a net from outside the run
    kept       INTEGER NOT NULL -- false once its file has been pruned or lost
) STRICT;

CREATE TABLE generations (
    number    INTEGER PRIMARY KEY,
    stage     TEXT NOT NULL,
    settings  TEXT NOT NULL,
    champion  TEXT REFERENCES nets,
    candidate TEXT REFERENCES nets,
    verdict   TEXT,
    reason    TEXT,
    started   INTEGER NOT NULL,
    finished  INTEGER
) STRICT;

CREATE TABLE stage_times (
    generation   INTEGER NOT NULL REFERENCES generations,
    stage        TEXT NOT NULL,
    wall_seconds REAL NOT NULL,
    core_seconds REAL NOT NULL,
    PRIMARY KEY (generation, stage)
) STRICT;

CREATE TABLE shards (
    number        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL,
    kind          TEXT NOT NULL,
    generation    INTEGER REFERENCES generations,
    match_id      INTEGER REFERENCES matches,
    unit          INTEGER NOT NULL,
    bytes         INTEGER NOT NULL,
    teacher       TEXT,
    games         INTEGER NOT NULL,
    plies         INTEGER NOT NULL,
    black_wins    INTEGER NOT NULL,
    white_wins    INTEGER NOT NULL,
    draws         INTEGER NOT NULL,
    records       INTEGER NOT NULL,
    static_labels INTEGER NOT NULL,
    search_labels INTEGER NOT NULL,
    set_aside     TEXT, -- why the file is no longer used
    pruned        INTEGER NOT NULL DEFAULT FALSE, -- its file was deleted to make room
    source        TEXT NOT NULL DEFAULT 'play',
    CHECK (generation IS NULL OR match_id IS NULL) -- an import has neither until it is taken up
) STRICT;
CREATE INDEX shards_by_id ON shards (id);
CREATE UNIQUE INDEX generation_units ON shards (generation, unit) WHERE set_aside IS NULL;
CREATE INDEX kept_shards ON shards (kind) WHERE set_aside IS NULL AND NOT pruned;
CREATE UNIQUE INDEX match_units ON shards (match_id, unit);

CREATE TABLE imports (
    fingerprint TEXT PRIMARY KEY, -- of a game, or of a block of labels
    shard       INTEGER NOT NULL REFERENCES shards
) STRICT, WITHOUT ROWID;

CREATE TABLE reviews (
    id     INTEGER PRIMARY KEY,
    time   INTEGER NOT NULL,
    review TEXT NOT NULL
) STRICT;

CREATE TABLE books (
    id        TEXT PRIMARY KEY,
    positions INTEGER NOT NULL
) STRICT;

CREATE TABLE trainings (
    generation   INTEGER PRIMARY KEY REFERENCES generations,
    net          TEXT NOT NULL REFERENCES nets,
    positions    INTEGER NOT NULL,
    seconds      REAL NOT NULL,
    loss_curve   TEXT NOT NULL,
    holdout_loss REAL,
    quantization_error REAL,
    bands        TEXT NOT NULL
) STRICT;

CREATE TABLE probes (
    generation INTEGER NOT NULL REFERENCES generations,
    name       TEXT NOT NULL,
    value      REAL,
    threshold  REAL,
    passed     INTEGER NOT NULL,
    PRIMARY KEY (generation, name)
) STRICT;

CREATE TABLE comparisons (
    generation INTEGER PRIMARY KEY REFERENCES generations,
    comparison TEXT NOT NULL
) STRICT;

CREATE TABLE matches (
    id         INTEGER PRIMARY KEY,
    generation INTEGER REFERENCES generations,
    purpose    TEXT NOT NULL,
    first      TEXT NOT NULL,
    second     TEXT NOT NULL,
    settings   TEXT NOT NULL,
    started    INTEGER NOT NULL,
    pairs      TEXT NOT NULL DEFAULT '[0,0,0,0,0]',
    wins       INTEGER NOT NULL DEFAULT 0,
    draws      INTEGER NOT NULL DEFAULT 0,
    losses     INTEGER NOT NULL DEFAULT 0,
    faults     INTEGER NOT NULL DEFAULT 0,
    duplicate_pairs INTEGER NOT NULL DEFAULT 0,
    elo        REAL,
    elo_error  REAL,
    llr_path   TEXT NOT NULL DEFAULT '[]',
    llr_lower  REAL,
    llr_upper  REAL,
    conclusion TEXT
) STRICT;
CREATE INDEX matches_by_generation ON matches (generation);

CREATE TABLE ratings (
    player    TEXT PRIMARY KEY,
    elo       REAL,
    elo_error REAL,
    games     INTEGER NOT NULL
) STRICT;

CREATE TABLE publications (
    id      INTEGER PRIMARY KEY,
    net     TEXT NOT NULL REFERENCES nets,
    time    INTEGER NOT NULL,
    target  TEXT NOT NULL,
    failure TEXT
) STRICT;

CREATE TABLE deliveries (
    target   TEXT PRIMARY KEY,
    stamp    TEXT NOT NULL, -- what was last tried: the net, the page and the target's settings
    failures INTEGER NOT NULL,
    due      INTEGER, -- when to try again; NULL once it is live
    rival    TEXT REFERENCES nets,
    forced   INTEGER NOT NULL DEFAULT FALSE
) STRICT;

CREATE TABLE events (
    id         INTEGER PRIMARY KEY,
    time       INTEGER NOT NULL,
    severity   TEXT NOT NULL,
    generation INTEGER REFERENCES generations,
    message    TEXT NOT NULL
) STRICT;
