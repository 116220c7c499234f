//! Short matches against other people's engines.

use yonabe_gate::Terms;
use yonabe_stage::Seed;

use crate::fixtures::{handwritten, outside, play};

fn finishes_without_fault(command: &str, controls: &[(&str, u32)]) {
    for &(control, games) in controls {
        let sides = [handwritten(control), outside(command, control)];
        // GPS Shogi takes about a second over any shorter allowance.
        let terms = Terms { time_margin_ms: 5_000, ..Terms::new(sides, games, Seed(1)) };
        let (standing, records) = play(&terms, 2);
        println!("{command}, {control}: {standing}");
        let endings: Vec<_> = records.iter().map(|game| game.ending.to_string()).collect();
        assert_eq!(standing.faults(), 0, "{control}: {endings:#?}");
        assert_eq!(standing.pairs.pairs(), u64::from(games / 2));
        assert_eq!(standing.conduct[0].unsearched_moves, 0);
    }
}

const EVERY_CONTROL: [(&str, u32); 5] = [
    ("nodes 1000", 4),
    ("depth 2", 4),
    ("movetime 10", 4),
    ("time 300 inc 10", 2),
    ("time 100 byoyomi 10", 2),
];

#[test]
#[ignore = "needs YANEURAOU"]
fn matches_against_the_yaneuraou_binary_finish_without_fault() {
    finishes_without_fault(&std::env::var("YANEURAOU").unwrap(), &EVERY_CONTROL);
}

#[test]
#[ignore = "needs Debian's fairy-stockfish"]
fn matches_against_fairy_stockfish_finish_without_fault() {
    finishes_without_fault("fairy-stockfish", &EVERY_CONTROL);
}

#[test]
#[ignore = "needs Debian's gpsshogi"]
fn matches_against_gps_shogi_finish_without_fault() {
    finishes_without_fault("gpsusi", &[("depth 4", 2), ("nodes 1000", 2)]);
}
