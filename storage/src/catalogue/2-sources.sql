-- A source of labels is a teacher's name with its fingerprint, or one imported file.
ALTER TABLE shards ADD COLUMN fingerprint TEXT;
ALTER TABLE shards ADD COLUMN dropped INTEGER NOT NULL DEFAULT FALSE; -- kept, but not trained on
UPDATE shards SET fingerprint = (
    SELECT settings ->> '$.teacher.settings.fingerprint' FROM generations
    WHERE generations.number = generation AND settings ->> '$.teacher.name' = teacher
);
