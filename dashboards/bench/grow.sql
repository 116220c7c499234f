-- Repeats a run's second generation until there are 2,000, each with 150 units and ten to a night,
-- to time the pages. The result is only fit to be looked at, so use a copy of the run.
CREATE TEMP TABLE more AS
    SELECT value AS n, printf('%064x', value) AS net
    FROM generate_series((SELECT max(number) + 1 FROM generations), 2000);

INSERT INTO generations SELECT n, stage, settings, champion, net, 'promoted', reason, started, finished
    FROM more, generations WHERE number = 2;
INSERT INTO nights (started, ended, after_generation) SELECT n, n, n - 1 FROM more WHERE n % 10 = 1;
INSERT INTO nets SELECT net, shape, bytes, parent, n, kept FROM more, nets WHERE generation = 2;
INSERT INTO ratings SELECT net, n, 20, 500, n, 20 FROM more;
INSERT INTO stage_times SELECT n, stage, wall_seconds, core_seconds FROM more, stage_times WHERE generation = 2;
INSERT INTO publications (net, time, target) SELECT net, 0, 'site' FROM more;
INSERT INTO events (time, severity, generation, message)
    SELECT time, severity, n, message FROM more, events WHERE generation = 2;
INSERT INTO matches (generation, purpose, first, second, settings, started, elo, elo_error, llr_path)
    SELECT n, purpose, first, second, settings, started, elo, elo_error, llr_path
    FROM more, matches WHERE generation = 2;
INSERT INTO shards (id, kind, generation, unit, bytes, teacher, games, plies, black_wins, white_wins, draws,
                    records, static_labels, search_labels, pruned)
    SELECT id, kind, n, value, bytes, teacher, games, plies, black_wins, white_wins, draws,
           records, static_labels, search_labels, n < 1990
    FROM more, generate_series(0, 149), shards WHERE generation = 2 AND unit = 0;
