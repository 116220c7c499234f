//! Real engines as teachers, where they are installed.

use yonabe_engine::Score;
use yonabe_relabel::Settings;

use crate::{label, random_shard, shard_of, start};

fn settings(command: &str) -> Settings {
    Settings { command: Some(command.into()), ..Settings::default() }
}

fn yaneuraou() -> Settings {
    settings(&std::env::var("YANEURAOU").expect("YANEURAOU names the program"))
}

fn gives_repeatable_search_labels(settings: &Settings, records: u16) {
    let (mut teacher, shard) = (start(settings), random_shard(records));
    assert_ne!(teacher.info().settings["fingerprint"], "unrepeatable");
    let (labelled, summary) = label(&mut teacher, &shard).unwrap();
    assert_eq!((summary.search_labels, summary.restarts), (records.into(), 0));
    // A label that has moved to the end of the teacher's line has no move after it.
    let mut unmoved = labelled
        .records
        .iter()
        .zip(&shard.records)
        .filter(|(new, old)| new.position == old.position);
    assert!(unmoved.all(|(record, _)| record.label.unwrap().best.is_some()));
    assert_eq!(label(&mut teacher, &shard).unwrap().0, labelled);
}

#[test]
#[ignore = "needs Debian's fairy-stockfish"]
fn fairy_stockfish_teaches() {
    gives_repeatable_search_labels(&settings("fairy-stockfish"), 500);
}

#[test]
#[ignore = "needs Debian's gpsshogi"]
fn gps_shogi_teaches() {
    gives_repeatable_search_labels(&settings("gpsusi"), 8);
}

#[test]
#[ignore = "needs YANEURAOU"]
fn yaneuraou_binary_gives_a_label_even_where_a_node_cap_ends_on_a_bound() {
    let settings = Settings { static_labels: false, depth: Some(64), nodes: 2000, ..yaneuraou() };
    gives_repeatable_search_labels(&settings, 50);
}

#[test]
#[ignore = "needs YANEURAOU"]
fn yaneuraou_binary_gives_the_reference_static_labels_of_its_kp_net() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data/yaneuraou-kp/evals.tsv");
    let table = std::fs::read_to_string(file).unwrap();
    let rows = || table.lines().skip(1).map(|row| row.split_once('\t').unwrap());
    let shard = shard_of(rows().map(|(sfen, _)| sfen.parse().unwrap()));

    let (labelled, _) =
        label(&mut start(&Settings { mirror: false, ..yaneuraou() }), &shard).unwrap();
    let scores: Vec<_> = labelled.records.iter().map(|r| r.label.unwrap().score).collect();
    let expected: Vec<_> = rows().map(|(_, value)| Score::eval(value.parse().unwrap())).collect();
    assert_eq!((scores.len(), scores), (2000, expected));
}
