-- The champion that was published before `rollback NET`. It counts only while a net is pinned.
ALTER TABLE run ADD COLUMN before_rollback TEXT REFERENCES nets;
-- How many times the user has asked for an attempt since the last one began.
ALTER TABLE deliveries ADD COLUMN requests INTEGER NOT NULL DEFAULT 0;
-- The target was found without the net that was last published there.
ALTER TABLE deliveries ADD COLUMN lost INTEGER NOT NULL DEFAULT FALSE;
