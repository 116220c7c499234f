//! Real engines as teachers, where they are installed.

use yonabe_engine::{Net, NetFormat, Score, Shape};
use yonabe_relabel::Settings;
use yonabe_stage::Seed;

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

/// The labels of 100,000 positions, from `net` in this process and from an engine that has loaded it.
fn a_net_labels_as_its_engine_does(variable: &str, net: &Net) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("nn.bin");
    std::fs::write(&file, net.export(NetFormat::YaneuraOu).unwrap()).unwrap();
    let options = vec![format!("EvalDir={}", folder.path().display()).parse().unwrap()];
    let engine = Settings { options, ..settings(&std::env::var(variable).expect(variable)) };
    let [mut theirs, mut ours] = [engine, settings(file.to_str().unwrap())].map(|it| start(&it));
    let records = random_shard(50_000).records;
    let mirrored = shard_of(records.iter().map(|it| it.position.unpack().unwrap().mirrored()));
    for shard in [random_shard(50_000), mirrored] {
        let [theirs, ours] =
            [&mut theirs, &mut ours].map(|it| label(it, &shard).unwrap().0.records);
        assert!(ours.len() > 49_900 && ours == theirs);
    }
}

fn kp_net() -> Net {
    Net::load(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data/yaneuraou-kp/nn.bin").as_ref(),
    )
    .unwrap()
}

#[test]
#[ignore = "needs YANEURAOU"]
fn yaneuraou_binary_gives_the_labels_that_its_net_does() {
    a_net_labels_as_its_engine_does("YANEURAOU", &kp_net());
}

#[test]
#[ignore = "needs YANEURAOU_HALFKP"]
fn the_halfkp_edition_gives_the_labels_that_its_net_does() {
    // A teacher has to be sound. So each king gets the K-P net's pieces with a little noise, and
    // the kings' own rows go into the biases as if both were at home.
    let mut weights = kp_net().weights();
    let (pieces, kings) = weights.input.weights.split_at(1548 * 256);
    for home in [44, 81 + 36] {
        let rows = weights.input.biases.iter_mut().zip(&kings[home * 256..]);
        rows.for_each(|(bias, &weight)| *bias += i32::from(weight));
    }
    let mut rng = Seed(1).rng();
    weights.input.weights =
        pieces.repeat(81).iter().map(|weight| weight + rng.i16(-1..=1)).collect();
    weights.shape = Shape::HALFKP256;
    a_net_labels_as_its_engine_does("YANEURAOU_HALFKP", &Net::from_weights(weights).unwrap());
}
