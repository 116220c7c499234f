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
