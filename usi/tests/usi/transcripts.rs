//! What real engines said, replayed. In `transcripts/`, our side's lines begin with `> `.
//!
//! Those of dlshogi and FukauraOu, which need a GPU, are written after their source.

use yonabe_engine::{Choice, Game, Nodes, Score};
use yonabe_stage::Cancel;
use yonabe_usi::{Answer, Bound, Engine};

use crate::{mock, search, start};

pub const MATE_IN_ONE: &str = "sfen 8k/9/8P/9/9/9/9/9/K8 b G2r2b3g4s4n4l17p 1";

fn replay(name: &str) -> Engine {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/usi/transcripts");
    start(&mock::spec(&[&format!("replay={folder}/{name}.txt")]))
}

fn options(engine: &Engine) -> String {
    engine.options().iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// The answers in an opening, with a mate in one, and after that mate.
fn answers(engine: &mut Engine) -> [Answer; 3] {
    let games = ["startpos moves 7g7f 3c3d", MATE_IN_ONE, &format!("{MATE_IN_ONE} moves G*1b")];
    let answers = games.map(|game| search(engine, &game.parse::<Game>().unwrap()).unwrap());
    assert_eq!([answers[1].choice, answers[2].choice], ["G*1b".parse().unwrap(), Choice::Resign]);
    answers
}

#[test]
fn yaneuraou_is_tamed_and_understood() {
    let mut engine = replay("yaneuraou");
    assert_eq!(
        options(&engine),
        "Threads=1, USI_Ponder=false, Stochastic_Ponder=false, USI_Hash=16, MultiPV=1, \
         PvInterval=0, EnteringKingRule=CSARule27, NetworkDelay=0, NetworkDelay2=0, \
         MinimumThinkingTime=1, RoundUpToFullSecond=false, USI_OwnBook=false, BookFile=no_book"
    );
    assert!(engine.net().unwrap().ends_with("eval/nn.bin") && !engine.is_deep_learning());
    assert_eq!(engine.probe_evaluation(&Cancel::default()), Ok(true));
    let [opening, mating, _] = answers(&mut engine);
    assert_eq!((opening.last.as_ref().unwrap().bound, opening.nodes), (Bound::Upper, Nodes(3004)));
    assert_eq!([opening.score(), mating.score()], [Score::eval(102), Score::mate_in(1)].map(Some));
}

#[test]
fn fairy_stockfish_is_understood_and_its_table_is_no_evaluation() {
    let mut engine = replay("fairy-stockfish");
    assert_eq!(
        options(&engine),
        "Contempt=0, Threads=1, Hash=16, Ponder=false, MultiPV=1, Minimum Thinking Time=1"
    );
    assert_eq!(engine.probe_evaluation(&Cancel::default()), Ok(false));
    let scores = [Score::eval(342), Score::mate_in(1), Score::mated_in(0)];
    assert_eq!(answers(&mut engine).map(|answer| answer.score()), scores.map(Some));
}

#[test]
fn gps_shogi_is_understood_and_its_mate_codes_are_no_scores() {
    let mut engine = replay("gpsshogi");
    assert_eq!(options(&engine), "BookDepth=0, Thread=1");
    assert_eq!(engine.probe_evaluation(&Cancel::default()), Ok(false));
    let scores = answers(&mut engine).map(|answer| answer.score());
    assert_eq!(scores, [Some(Score::eval(-5)), None, None]);
}

#[test]
fn deep_learning_engines_are_known_by_their_options_and_understood() {
    for (name, sent, mate) in [
        (
            "dlshogi",
            "Byoyomi_Margin=0, DfPn_Hash=64, MultiPV=1, OwnBook=false, Resign_Threshold=0, \
             Stochastic_Ponder=false, Time_Margin=0, USI_Ponder=false",
            Some(Score::mate_in(1)),
        ),
        ("fukauraou", "MultiPV=1, Resign_Threshold=0, USI_OwnBook=false", None),
    ] {
        let mut engine = replay(name);
        assert_eq!(options(&engine), sent);
        assert!(engine.is_deep_learning() && engine.net().unwrap().ends_with("model.onnx"));
        let scores = answers(&mut engine).map(|answer| answer.score());
        assert_eq!(scores, [Some(Score::eval(54)), mate, None], "{name}");
    }
}
