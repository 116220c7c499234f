use std::fs;
use std::path::Path;

use rusqlite::Connection;
use yonabe_stage::files::write_atomically;
use yonabe_storage::*;

use crate::samples::{self, SPENT, put_labels, put_positions, train};

pub fn names(dir: &Path) -> Vec<String> {
    let entries = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

fn tamper(dir: &Path, sql: &str) {
    Connection::open(dir.join("catalogue.sqlite")).unwrap().execute_batch(sql).unwrap();
}

#[test]
fn a_second_daemon_is_refused_but_a_reader_is_not() {
    let (dir, run) = samples::run();
    let unrecorded = put_positions(&run, 1);
    assert!(matches!(Run::open(dir.path()), Err(Error::Locked(_))));
    assert!(run.store().shard_path(unrecorded.id).exists());

    let reader = Catalogue::open_read_only(dir.path()).unwrap();
    run.catalogue().log(Severity::Info, Some(1), "hello").unwrap();
    assert_eq!(reader.events(None, 9).unwrap()[0].message, "hello");
    assert!(matches!(reader.log(Severity::Info, None, "no"), Err(Error::Sqlite { .. })));
    drop(run);
    Run::open(dir.path()).unwrap();
}

#[test]
#[cfg(unix)]
fn a_run_is_read_and_verified_where_no_wal_file_can_be_made() {
    let (dir, run) = samples::run();
    run.catalogue().record_positions(1, 0, &put_positions(&run, 1), SPENT).unwrap();
    drop(run);
    // A read-only folder would not stop root.
    std::os::unix::fs::symlink("nowhere/wal", dir.path().join("catalogue.sqlite-wal")).unwrap();
    let before = names(dir.path());

    let reader = Catalogue::open_read_only(dir.path()).unwrap();
    assert!(reader.status().unwrap().is_some());
    assert_eq!(reader.verify().unwrap().shards, 1);
    assert_eq!(names(dir.path()), before);
}

#[test]
fn reading_creates_no_run() {
    let dir = tempfile::tempdir().unwrap();
    assert!(matches!(Catalogue::open_read_only(dir.path()), Err(Error::NoRun(_))));
    assert_eq!(names(dir.path()), [""; 0]);
}

#[test]
fn a_configuration_and_a_half_made_catalogue_do_not_stop_a_new_run() {
    let dir = tempfile::tempdir().unwrap();
    for name in ["yonabe.toml", "catalogue.draft", "catalogue.draft-journal"] {
        fs::write(dir.path().join(name), "x").unwrap();
    }
    drop(Run::open(dir.path()).unwrap());
    assert_eq!(names(dir.path()), ["catalogue.sqlite", "yonabe.lock", "yonabe.toml"]);
}

#[test]
fn someone_elses_directory_is_left_as_it_was() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("thesis.tex"), "x").unwrap();
    assert!(matches!(Run::open(dir.path()), Err(Error::Occupied { .. })));
    tamper(dir.path(), "CREATE TABLE books (title)");
    assert!(matches!(Run::open(dir.path()), Err(Error::Foreign(_))));
    assert_eq!(names(dir.path()), ["catalogue.sqlite", "thesis.tex"]);
}

#[test]
fn a_lost_catalogue_does_not_take_the_shards_with_it() {
    let (dir, run) = samples::run();
    let shard = run.store().shard_path(put_positions(&run, 1).id);
    drop(run);
    let catalogue = dir.path().join("catalogue.sqlite");
    for contents in ["", "not a database, though long enough to be taken for one"] {
        fs::write(&catalogue, contents).unwrap();
        assert!(matches!(Run::open(dir.path()), Err(Error::Foreign(_))));
    }
    fs::remove_file(&catalogue).unwrap();
    assert!(matches!(Run::open(dir.path()), Err(Error::Occupied { .. })));
    assert!(shard.exists());
}

#[test]
fn a_newer_catalogue_is_refused_untouched() {
    let (dir, run) = samples::run();
    let shard = run.store().shard_path(put_positions(&run, 1).id);
    drop(run);
    tamper(dir.path(), "PRAGMA user_version = 99");
    let contents = || fs::read(dir.path().join("catalogue.sqlite")).unwrap();
    let before = contents();
    assert!(matches!(Run::open(dir.path()), Err(Error::Newer { found: 99, .. })));
    assert!(matches!(Catalogue::open_read_only(dir.path()), Err(Error::Newer { .. })));
    assert!(contents() == before && shard.exists());
}

/// The links stop SQLite from creating its files even for root, whom permissions do not.
#[test]
#[cfg(unix)]
fn a_copy_in_which_sqlite_can_create_nothing_is_read_with_or_without_its_wal() {
    let (dir, run) = samples::run();
    run.catalogue().log(Severity::Info, None, "only in the -wal file").unwrap();
    for (copied, events) in [(1, 0), (2, 1)] {
        let copy = tempfile::tempdir().unwrap();
        let files = ["catalogue.sqlite", "catalogue.sqlite-wal", "catalogue.sqlite-shm"];
        for name in &files[..copied] {
            fs::copy(dir.path().join(name), copy.path().join(name)).unwrap();
        }
        for name in &files[copied..] {
            std::os::unix::fs::symlink("nowhere/at all", copy.path().join(name)).unwrap();
        }
        let reader = Catalogue::open_read_only(copy.path()).unwrap();
        assert_eq!(reader.events(None, 9).unwrap().len(), events);
        assert_eq!(reader.verify().unwrap().problems, [""; 0]);
    }
}

#[test]
fn verify_names_every_spoilt_file() {
    let (_dir, run) = samples::run();
    let (catalogue, store) = (run.catalogue(), run.store());
    let [cut, lost, swapped, sound] = [0, 1, 2, 3].map(|unit| {
        let shard = put_positions(&run, unit.into());
        catalogue.record_positions(1, unit, &shard, SPENT).unwrap();
        store.shard_path(shard.id)
    });
    let (net, checkpoint) = train(&run, 1);
    let clean = Verification { shards: 4, records: 240, nets: 1, checkpoints: 1, problems: vec![] };
    assert_eq!(catalogue.verify().unwrap(), clean);

    let (net, checkpoint) = (store.net_path(net), store.checkpoint_path(checkpoint));
    for path in [&cut, &net, &checkpoint] {
        fs::write(path, &fs::read(path).unwrap()[..3]).unwrap();
    }
    fs::remove_file(&lost).unwrap();
    fs::copy(&sound, &swapped).unwrap();
    let Verification { shards, problems, .. } = catalogue.verify().unwrap();
    assert_eq!((shards, problems.len()), (1, 5));
    for (problem, path) in problems.iter().zip([cut, lost, swapped, net, checkpoint]) {
        assert!(problem.contains(path.to_str().unwrap()), "{problem}");
    }
}

#[test]
fn a_catalogue_that_is_wrong_is_noticed_and_not_worked_on() {
    let (dir, run) = samples::run();
    run.catalogue().record_positions(1, 0, &put_positions(&run, 1), SPENT).unwrap();
    for (sql, complaint) in [
        ("UPDATE shards SET games = 99", "does not hold what the catalogue says"),
        ("PRAGMA foreign_keys = OFF; DELETE FROM generations", "missing row of generations"),
    ] {
        tamper(dir.path(), sql);
        let problems = run.catalogue().verify().unwrap().problems;
        assert!(problems[0].contains(complaint), "{problems:?}");
    }
    drop(run);
    assert!(matches!(Run::open(dir.path()), Err(Error::Corrupt(_))));
}

#[test]
fn a_damaged_shard_is_set_aside_and_its_unit_can_be_done_again() {
    let (dir, run) = samples::run();
    let (catalogue, store) = (run.catalogue(), run.store());
    let labels = put_labels(&run, 1);
    catalogue.record_positions(1, 0, &put_positions(&run, 1), SPENT).unwrap();
    catalogue.record_labels(1, 0, &labels, SPENT).unwrap();
    fs::write(store.shard_path(labels.id), "YNB").unwrap();

    let error = store.records(labels.id).unwrap_err();
    assert!(error.is_damage());
    catalogue.set_aside(labels.id, &error.to_string()).unwrap();
    assert_eq!(catalogue.status().unwrap().unwrap().positions, 0);
    assert_eq!(catalogue.verify().unwrap(), Verification::default());
    assert_eq!(names(&dir.path().join("damaged")), [format!("{}.shard", labels.id)]);
    assert_eq!(
        catalogue.record_positions(1, 0, &put_positions(&run, 1), SPENT).unwrap(),
        Recorded::Now
    );
}

#[test]
fn what_could_not_be_read_back_is_not_stored() {
    let dir = tempfile::tempdir().unwrap();
    let (store, mut shard) = (Store::new(dir.path()), samples::shard(1, 1, 4));
    shard.games.clear();
    assert!(matches!(store.put_shard(&shard), Err(Error::InvalidShard(_))));
    assert!(matches!(store.put_net(b"not a net"), Err(Error::InvalidNet(_))));
    assert_eq!(names(dir.path()), [""; 0]);
}

#[test]
fn a_failed_write_names_its_file_and_leaves_nothing_behind() {
    let dir = tempfile::tempdir().unwrap();
    write_atomically(&dir.path().join("taken/inside"), b"x").unwrap();
    let error = write_atomically(&dir.path().join("taken"), b"y").unwrap_err();
    assert!(error.to_string().contains("taken"), "{error}");
    assert_eq!(names(dir.path()), ["taken"]);
}
