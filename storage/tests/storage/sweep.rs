//! Files that the catalogue does not refer to.

use std::fs;

use yonabe_engine::Book;
use yonabe_records::Shard;
use yonabe_storage::*;

use crate::directory::names;
use crate::samples::{self, SPENT, put_labels, put_net, put_positions, train};

fn play_and_label(run: &Run, unit: u32) -> StoredShard {
    run.catalogue().record_positions(1, unit, &put_positions(run, unit.into()), SPENT).unwrap();
    let labels = put_labels(run, unit.into());
    run.catalogue().record_labels(1, unit, &labels, SPENT).unwrap();
    labels
}

#[test]
fn an_older_catalogue_takes_back_later_shards_the_adopted_book_and_the_checkpoint() {
    let (dir, run) = samples::run();
    run.catalogue().record_positions(1, 0, &put_positions(&run, 0), SPENT).unwrap();
    let first_checkpoint = run.store().put_checkpoint(b"first").unwrap();
    run.catalogue().record_checkpoint(1, first_checkpoint, SPENT).unwrap();
    drop(run);
    let backup = fs::read(dir.path().join("catalogue.sqlite")).unwrap();

    let run = Run::open(dir.path()).unwrap();
    let labels = [0, 1].map(|unit| play_and_label(&run, unit).id);
    let (net, checkpoint) = train(&run, 1);
    let mut book = Book::shipped();
    let adopted = run.catalogue().add_book(&book).unwrap();
    book.truncate(1);
    let rejected = run.catalogue().add_book(&book).unwrap();
    fs::create_dir(run.store().site_dir()).unwrap();
    let manifest = format!(r#"{{"book": {{"sha256": "{adopted}"}}}}"#);
    fs::write(run.store().site_dir().join("manifest.json"), manifest).unwrap();
    drop(run);
    fs::write(dir.path().join("catalogue.sqlite"), backup).unwrap();

    let run = Run::open(dir.path()).unwrap();
    let catalogue = run.catalogue();
    catalogue.take_up_imports(1).unwrap();
    let shards = catalogue.labelled_shards().unwrap();
    assert_eq!(shards.iter().map(|shard| shard.id).collect::<Vec<_>>(), labels);
    assert_eq!(catalogue.checkpoint().unwrap(), Some(checkpoint));
    assert_eq!(catalogue.book().unwrap().unwrap().id, adopted);
    let mut aside = [format!("{net}.nnue"), format!("{rejected}.db")];
    aside.sort();
    assert_eq!(names(&dir.path().join("damaged")), aside);
    assert_eq!(catalogue.verify().unwrap().problems, [""; 0]);

    run.sweep().unwrap();
    let [event] = catalogue.events(None, 9).unwrap().try_into().unwrap();
    let deeds = "took back 2 shards, 1 book, 1 checkpoint; moved 1 net, 1 book to damaged/";
    assert!(event.message.ends_with(deeds), "{}", event.message);
}

#[test]
fn a_unit_that_is_played_again_counts_once_and_keeps_the_labels_that_were_taken_back() {
    let (dir, run) = samples::run();
    let labels = put_labels(&run, 1);
    run.sweep().unwrap();
    run.catalogue().record_positions(1, 0, &put_positions(&run, 1), SPENT).unwrap();
    let [only] = run.catalogue().all_shards().unwrap().try_into().unwrap();
    assert_eq!((only.id, only.source, only.generation), (labels.id, ShardSource::Play, Some(1)));
    assert_eq!(names(&dir.path().join("shards")).len(), 1);
}

#[test]
fn what_the_run_cannot_use_is_set_aside_and_the_users_own_files_stay() {
    let (dir, run) = samples::run();
    let (store, kept) = (run.store(), play_and_label(&run, 1));
    let (net, checkpoint) = train(&run, 1);
    let torn = put_labels(&run, 2).id;
    fs::write(store.shard_path(torn), "YNB").unwrap();
    let of_a_match = Shard { records: Vec::new(), ..samples::shard(3, 2, 9) };
    let mut aside = [
        format!("{torn}.shard"),
        format!("{}.shard", put_positions(&run, 1).id),
        format!("{}.shard", store.put_shard(&of_a_match).unwrap().id),
        format!("{}.nnue", put_net(&run, 2).id),
        format!("{}.ckpt", store.put_checkpoint(b"a second one").unwrap()),
    ];
    aside.sort();
    for name in ["shards/.yonabe-tmp-1-1", "nets/mine.nnue"] {
        fs::write(dir.path().join(name), "x").unwrap();
    }

    run.sweep().unwrap();
    assert_eq!(names(&dir.path().join("shards")), [format!("{}.shard", kept.id)]);
    assert_eq!(names(&dir.path().join("nets")), [format!("{net}.nnue"), "mine.nnue".into()]);
    assert_eq!(names(&dir.path().join("checkpoints")), [format!("{checkpoint}.ckpt")]);
    assert_eq!(names(&dir.path().join("damaged")), aside);
}

#[test]
fn a_pruned_shard_does_not_come_back() {
    let (dir, run) = samples::run();
    play_and_label(&run, 1);
    run.catalogue().enter_stage(1, Stage::Done).unwrap();
    assert!(run.catalogue().prune(u64::MAX).unwrap().bytes > 0);
    put_labels(&run, 1);
    run.sweep().unwrap();
    assert_eq!(run.catalogue().all_shards().unwrap(), []);
    assert_eq!(names(&dir.path().join("shards")), [""; 0]);
}
