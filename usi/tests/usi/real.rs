//! Real engines, where they are installed.

use std::time::Duration;

use yonabe_engine::{Choice, Game, Nodes};
use yonabe_stage::Cancel;
use yonabe_usi::{EngineSpec, Go};

use crate::transcripts::MATE_IN_ONE;
use crate::{PATIENCE, opening, search, start};

fn plays_under_every_limit(command: &str) {
    let (mut engine, cancel) = (start(&EngineSpec::new(command)), Cancel::default());
    engine.probe_evaluation(&cancel).unwrap();
    let [time, little, none] = [1000, 100, 0].map(Duration::from_millis);
    let mut game = opening();
    for go in [
        Go::depth(2),
        Go::nodes(Nodes(2000)),
        Go::MoveTime(little),
        Go::Clocks { black: time, white: time, increment: little, byoyomi: none },
        Go::Clocks { black: none, white: none, increment: none, byoyomi: little },
    ] {
        let answer = engine.search(&game, &go, PATIENCE, &cancel).unwrap();
        let Choice::Move(mv) = answer.choice else { panic!("{go:?}: {answer:?}") };
        assert!(answer.score().is_some() && !answer.overran, "{go:?}: {answer:?}");
        game.play(mv).unwrap();
    }
    engine.new_game(&cancel).unwrap();
    let answer = search(&mut engine, &MATE_IN_ONE.parse::<Game>().unwrap()).unwrap();
    assert_eq!(answer.choice.to_string(), "G*1b");
    assert!(search(&mut engine, &game).unwrap().score().is_some());
    assert_eq!(engine.warnings(), [""; 0]);
}

#[test]
#[ignore = "needs Debian's fairy-stockfish"]
fn fairy_stockfish_plays_under_every_limit() {
    plays_under_every_limit("fairy-stockfish");
}

#[test]
#[ignore = "needs Debian's gpsshogi"]
fn gps_shogi_plays_under_every_limit() {
    plays_under_every_limit("gpsusi");
}

#[test]
#[ignore = "needs YANEURAOU"]
fn yaneuraou_binary_plays_under_every_limit() {
    plays_under_every_limit(&std::env::var("YANEURAOU").expect("YANEURAOU names the program"));
}
