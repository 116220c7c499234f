//! Bad labels and bad nets, which must not spoil a run.

use yonabe_engine::{Color, Net, Position, Shape};
use yonabe_records::NetId;

use crate::daemon::QUICK;
use crate::support::{Folder, YONABE_USI};

impl Folder {
    fn teach(&self, more: &str) -> String {
        self.run(&format!("{QUICK}|--generations|1|--seed|1|--teacher|{YONABE_USI}{more}"))
    }

    /// A generation's candidate, and the net that it was trained from.
    fn descent(&self, generation: u32) -> (NetId, Option<NetId>) {
        let catalogue = self.catalogue();
        let net = catalogue.generation(generation).unwrap().unwrap().candidate.unwrap();
        (net, catalogue.net(net).unwrap().unwrap().parent)
    }
}

fn shipped() -> Option<NetId> {
    Some(NetId::of(Net::SHIPPED))
}

#[test]
fn a_teacher_that_does_harm_leaves_no_trace_in_the_next_generation() {
    let folder = Folder::new();
    folder.configure("[train]\nlearning_rate = 0.1\nreuse = 100.0\n[gate]\nanchor_share = 0.0");
    folder.teach("|--teacher-option|EvalFile=handwritten");
    folder.configure("[gate]\nanchor_share = 0.0");
    let log = folder.teach("");
    assert!(log.contains("`yonabe sources --restore 1` takes them back"), "{log}");
    assert_eq!(folder.descent(2).1, shipped());
    let labelled = folder.catalogue().labelled_shards().unwrap();
    assert!(labelled.iter().all(|shard| shard.generation == Some(2)));

    folder.run("sources --restore 1");
    folder.teach("");
    let sources = folder.json("sources --json");
    assert!(sources[0]["labels"].as_u64() > Some(0) && sources[0]["dropped_labels"] == 0);
    assert_eq!(sources[1]["generations"], serde_json::json!([2, 3]));
}

#[test]
fn dropping_a_source_takes_its_labels_and_what_was_learnt_from_them_out_of_training() {
    let folder = Folder::new();
    folder.configure("[gate]\nanchor_share = 0.0");
    folder.teach("");
    let before = folder.json("sources --json")[0]["labels"].clone();
    assert!(folder.refusal("sources --drop 2").contains("no source 2"));
    assert!(folder.run("sources --drop 1").contains("yonabe 0.1.0"));
    assert_eq!(folder.catalogue().labelled_shards().unwrap(), []);

    folder.teach("");
    assert_eq!(folder.descent(2).1, shipped());
    assert_eq!(folder.json("sources --json")[0]["dropped_labels"], before);
    folder.run("verify");
}

#[test]
fn a_starting_net_with_a_transposed_matrix_is_refused_before_it_is_published() {
    let (folder, mut weights) = (Folder::new(), Net::shipped().weights());
    let rows = weights.input.weights.len() / Shape::KP256.width();
    let columns = (0..Shape::KP256.width())
        .flat_map(|at| (0..rows).map(move |row| row * Shape::KP256.width() + at));
    weights.input.weights = columns.map(|at| weights.input.weights[at]).collect();
    folder.write("broken", Net::from_weights(weights).unwrap().to_bytes());
    assert!(folder.refusal(&format!("{QUICK}|--from|broken")).contains("transposed"));
    assert!(!folder.path("yonabe-run/site/manifest.json").exists());
    assert_eq!(folder.catalogue().run().unwrap(), None);
}

/// JSON Lines with the shipped net's scores, as `written` changes them.
fn labels(written: impl Fn(&Position, i32) -> i32) -> String {
    let net = Net::shipped();
    let line = |sfen: &str| {
        let position = sfen.parse().unwrap();
        let score = written(&position, net.evaluate(&position).get());
        format!("{}\n", serde_json::json!({ "sfen": sfen, "score": score }))
    };
    include_str!("../../relabel/src/calibration.sfen").lines().map(line).collect()
}

#[test]
fn labels_from_blacks_view_are_refused_and_their_positions_can_still_be_had() {
    let folder = Folder::new();
    let for_black =
        |it: &Position, score: i32| if it.side_to_move() == Color::Black { score } else { -score };
    folder.write("black.jsonl", labels(for_black));
    assert!(folder.refusal("import black.jsonl").contains("from Black's view"));
    assert_eq!(folder.catalogue().all_shards().unwrap(), []);
    assert!(folder.run("import black.jsonl --relabel").contains("256 positions for the teacher"));
}

#[test]
fn imported_labels_are_put_on_the_runs_scale() {
    let stored = |factor: i32| {
        let folder = Folder::new();
        folder.write("theirs.jsonl", labels(|_, score| factor * score));
        folder.run("import theirs.jsonl");
        let catalogue = folder.catalogue();
        let shard = catalogue.store().shard(catalogue.all_shards().unwrap()[0].id).unwrap();
        shard.records.iter().map(|it| f64::from(it.label.unwrap().score.get().abs())).sum::<f64>()
    };
    assert!((stored(4) / stored(2) - 1.0).abs() < 0.02);
}
