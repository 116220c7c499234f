-- A source of labels is a teacher's name with its fingerprint, or one imported file.
ALTER TABLE shards ADD COLUMN fingerprint TEXT;
ALTER TABLE shards ADD COLUMN dropped INTEGER; -- the last generation that could train on it
ALTER TABLE shards ADD COLUMN restored INTEGER NOT NULL DEFAULT FALSE; -- by the user
UPDATE shards SET fingerprint = (
    SELECT settings ->> '$.teacher.settings.fingerprint' FROM generations
    WHERE generations.number = generation AND settings ->> '$.teacher.name' = teacher
);

-- A file that has grown, or been mended, begins with a block that was imported when it was shorter.
CREATE TABLE label_blocks (
    head   TEXT NOT NULL, -- the fingerprint of the block's first label
    labels INTEGER NOT NULL,
    PRIMARY KEY (head, labels)
) STRICT, WITHOUT ROWID;

-- A shard that was found on the disk with no row is taken back, and its games must count once.
ALTER TABLE shards ADD COLUMN games_id TEXT; -- the same before and after labelling
ALTER TABLE shards ADD COLUMN taken_back INTEGER NOT NULL DEFAULT FALSE;
CREATE INDEX shards_by_games ON shards (games_id);
-- The champion that was published before `rollback NET`. It counts only while a net is pinned.
ALTER TABLE run ADD COLUMN before_rollback TEXT REFERENCES nets;
-- How many times the user has asked for an attempt since the last one began.
ALTER TABLE deliveries ADD COLUMN requests INTEGER NOT NULL DEFAULT 0;
-- The target was found without the net that was last published there.
ALTER TABLE deliveries ADD COLUMN lost INTEGER NOT NULL DEFAULT FALSE;

ALTER TABLE trainings ADD COLUMN device TEXT NOT NULL DEFAULT 'null'; -- its name and the reason, as JSON

CREATE TABLE problems (
    subject TEXT NOT NULL,
    name    TEXT NOT NULL, -- of the target, the anchor or the file; empty if there is only one
    since   INTEGER NOT NULL,
    cause   TEXT NOT NULL,
    PRIMARY KEY (subject, name)
) STRICT;

INSERT INTO problems
SELECT iif(rival IS NULL, 'target', 'held'), target, time, failure
FROM deliveries JOIN publications USING (target)
WHERE failures > 0 AND failure NOT NULL AND id IN (SELECT max(id) FROM publications GROUP BY target);

ALTER TABLE ratings ADD COLUMN ladder_elo REAL; -- NULL if no games link the player to the ladder
ALTER TABLE ratings ADD COLUMN ladder_error REAL;

CREATE INDEX events_by_generation ON events (generation);
CREATE INDEX promotions ON generations (number) WHERE verdict = 'promoted';
CREATE INDEX publications_by_net ON publications (net);

-- A night has the generations that follow `after_generation`, up to those of the next night.
CREATE TABLE nights (
    number           INTEGER PRIMARY KEY,
    started          INTEGER NOT NULL,
    ended            INTEGER,
    window_closes    INTEGER, -- NULL with no schedule
    after_generation INTEGER NOT NULL,
    measured         TEXT REFERENCES nets, -- the champion whose gain the next three columns give
    elo              REAL,
    elo_error        REAL,
    games            INTEGER
) STRICT;

-- Format 1 has its nights in its events. Each runs from a start, or from the opening of a window,
-- to the next stop or closing. Those in which a generation got its verdict are kept.
WITH marks AS (
    SELECT id, time, message,
           message GLOB 'began on *' OR message GLOB 'resumed on *' AS is_start,
           message GLOB 'waiting: the next window opens *' AS is_closed,
           max(iif(substr(message, 1, instr(message, ':')) IN
                       ('promoted:', 'rejected:', 'undecided:', 'vetoed:', 'void:')
                   OR message GLOB 'given up, *', generation, 0)) OVER (ORDER BY id) AS judged
    FROM events
), edges AS (
    SELECT *, lag(is_closed) OVER (ORDER BY id) AS was_closed FROM marks
    WHERE is_start OR is_closed OR message = 'working again' OR message GLOB 'stopped: *'
       OR id = (SELECT max(id) FROM events)
), spans AS (
    SELECT *, lead(id) OVER later - lead(is_start) OVER later AS last_event,
           lead(judged) OVER later AS judged_by_end
    FROM edges WHERE message <> 'working again' OR was_closed OR id = (SELECT max(id) FROM events)
    WINDOW later AS (ORDER BY id)
)
INSERT INTO nights (started, ended, after_generation)
SELECT time, (SELECT time FROM events WHERE id = last_event), judged FROM spans
WHERE judged_by_end > judged ORDER BY id;

-- Their gains are those of the longest anchor match between their last champion and their first.
WITH ends AS (
    SELECT number AS night, after_generation,
           lead(after_generation, 1, 1 << 32) OVER (ORDER BY number) AS last_generation FROM nights
), champions AS (
    SELECT night,
           (SELECT coalesce(champion, 'handwritten') FROM generations
            WHERE number = after_generation + 1) AS earlier,
           (SELECT candidate FROM generations WHERE verdict = 'promoted'
            AND number > after_generation AND number <= last_generation ORDER BY number DESC) AS later
    FROM ends
), longest AS (
    SELECT night, later, elo, elo_error, max(wins + draws + losses) AS games
    FROM champions JOIN matches ON (purpose, first, second) = ('anchor', later, earlier)
    WHERE elo NOT NULL AND conclusion IS NOT 'void' GROUP BY night
)
UPDATE nights SET (measured, elo, elo_error, games) = (later, longest.elo, longest.elo_error, longest.games)
FROM longest WHERE night = number;

CREATE TABLE lines (
    id      INTEGER PRIMARY KEY,
    name    TEXT, -- NULL unless the user has given it one
    moves   TEXT NOT NULL, -- the argument of USI's `position`
    side    TEXT NOT NULL, -- the engine's
    origin  TEXT NOT NULL,
    review  INTEGER REFERENCES reviews, -- that proposed it
    added   INTEGER NOT NULL,
    after_generation INTEGER NOT NULL, -- the newest when it was added
    state   TEXT NOT NULL,
    defence TEXT, -- the verdict of the book's gate, unless the book has been replaced since
    removed INTEGER NOT NULL DEFAULT FALSE
) STRICT;
CREATE UNIQUE INDEX line_names ON lines (name) WHERE NOT removed;

CREATE TABLE line_scores (
    line        INTEGER NOT NULL REFERENCES lines,
    champion    TEXT NOT NULL,
    generation  INTEGER NOT NULL, -- that trained it, or 0
    state       TEXT NOT NULL,
    slide       REAL NOT NULL,
    slide_error REAL NOT NULL,
    usual       REAL NOT NULL,
    usual_error REAL NOT NULL,
    elo         REAL, -- over the line's first champion
    elo_error   REAL,
    games       INTEGER NOT NULL,
    PRIMARY KEY (line, champion)
) STRICT;

CREATE TABLE line_searches (
    time    INTEGER NOT NULL,
    seconds REAL NOT NULL -- on the clock
) STRICT;

ALTER TABLE matches ADD COLUMN line INTEGER REFERENCES lines; -- whose starts it is played from
CREATE INDEX matches_by_line ON matches (line) WHERE line NOT NULL;

-- The user wants no book, so no line's defence may become one.
ALTER TABLE run ADD COLUMN book_removed INTEGER NOT NULL DEFAULT FALSE;
UPDATE run SET book_removed = book IS NULL AND EXISTS (SELECT * FROM books);
