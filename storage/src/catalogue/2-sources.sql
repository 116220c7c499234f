-- A source of labels is a teacher's name with its fingerprint, or one imported file.
ALTER TABLE shards ADD COLUMN fingerprint TEXT;
ALTER TABLE shards ADD COLUMN dropped INTEGER; -- the last generation that could train on it
ALTER TABLE shards ADD COLUMN restored INTEGER NOT NULL DEFAULT FALSE; -- by the user
UPDATE shards SET fingerprint = (
    SELECT settings ->> '$.teacher.settings.fingerprint' FROM generations
    WHERE generations.number = generation AND settings ->> '$.teacher.name' = teacher
);
