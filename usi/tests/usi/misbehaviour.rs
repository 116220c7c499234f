//! Whatever an engine does, the call ends, and says what happened.

use std::time::Duration;

use yonabe_engine::{Centipawns, Choice, Nodes, Position, Score};
use yonabe_stage::Cancel;
use yonabe_usi::{
    Answer, Bound, EVALUATION_BLOCK, Engine, EngineError, EngineSpec, Go, Problem, Value,
};

use crate::{PATIENCE, mock, opening, search, start};

const SOON: Duration = Duration::from_millis(100);

fn start_error(spec: &EngineSpec, patience: Duration) -> EngineError {
    Engine::start(spec, patience, &Cancel::default()).unwrap_err()
}

fn answer(lines: &str) -> Result<Answer, EngineError> {
    search(&mut start(&mock::spec(&["cue=go", &format!("say={lines}")])), &opening())
}

fn hurried_search(act: &str) -> Result<Answer, EngineError> {
    let mut engine = start(&mock::spec(&["cue=go", act]));
    engine.search(&opening(), &Go::depth(1), SOON, &Cancel::default())
}

#[test]
fn a_missing_program_says_what_to_try() {
    let error = start_error(&EngineSpec::new("no-such-usi-engine"), PATIENCE).to_string();
    assert!(error.contains("`no-such-usi-engine`") && error.contains("not on PATH"), "{error}");
}

#[test]
fn an_exit_while_starting_quotes_both_streams() {
    let error = start_error(&mock::spec(&["cue=isready", "act=exit"]), PATIENCE).to_string();
    for words in [": 3)", "cannot open nn.bin", "out of memory"] {
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_program_that_never_greets_times_out() {
    let error = start_error(&mock::spec(&["cue=usi", "act=hang"]), SOON);
    assert_eq!(error.problem, Problem::Timeout { awaited: "usiok", limit: SOON });
}

#[test]
fn an_undeclared_option_is_refused_with_a_suggestion() {
    let spec = EngineSpec { options: vec!["Thread=2".parse().unwrap()], ..mock::spec(&[]) };
    assert!(start_error(&spec, PATIENCE).to_string().ends_with("did you mean `Threads`?"));
}

#[test]
fn a_complaint_while_starting_is_a_warning() {
    let engine = start(&mock::spec(&["cue=isready", "say=Error! no book|readyok"]));
    assert_eq!(engine.warnings(), [r#"it said "Error! no book" and carried on"#]);
}

#[test]
fn an_engine_that_failed_stays_failed() {
    let mut engine = start(&mock::spec(&["cue=go", "act=exit"]));
    for _ in 0..2 {
        let error = search(&mut engine, &opening()).unwrap_err();
        assert!(matches!(error.problem, Problem::Exited(_)), "{error}");
    }
}

#[test]
fn a_late_engine_is_told_to_stop() {
    assert!(hurried_search("act=wait-for-stop").unwrap().overran);
}

#[test]
fn an_engine_that_floods_and_ignores_stop_times_out() {
    let error = hurried_search("act=flood").unwrap_err();
    assert!(matches!(error.problem, Problem::Timeout { awaited: "bestmove", .. }), "{error}");
    assert!(error.stderr.contains("still here") && error.to_string().len() < 2000, "{error}");
}

#[test]
fn an_endless_line_is_refused() {
    let mut engine = start(&mock::spec(&["cue=go", "act=endless-line"]));
    assert_eq!(search(&mut engine, &opening()).unwrap_err().problem, Problem::LineTooLong);
}

#[test]
fn bytes_in_no_encoding_are_passed_over() {
    let mut engine = start(&mock::spec(&["cue=go", "act=garbage"]));
    assert_eq!(search(&mut engine, &opening()).unwrap().nodes, Nodes(9));
}

#[test]
fn an_illegal_or_unreadable_move_is_an_error_with_its_position() {
    for choice in ["1a1b", "P*5e", "(none)", ""] {
        let problem = answer(&format!("bestmove {choice}")).unwrap_err().problem;
        let sfen = Position::start().to_string();
        assert_eq!(problem, Problem::IllegalMove { choice: choice.into(), sfen });
    }
}

#[test]
fn resigning_and_declaring_need_no_score() {
    for (word, choice) in [("resign", Choice::Resign), ("win", Choice::Declare)] {
        let answer = answer(&format!("bestmove {word}")).unwrap();
        assert_eq!((answer.choice, answer.last, answer.depth), (choice, None, 0));
    }
}

#[test]
fn every_way_of_stating_a_score_is_understood() {
    let cp = |n| Some(Value::Centipawns(Centipawns(n)));
    for (info, value, score) in [
        ("score cp -100", cp(-100), Some(Score::eval(-90))),
        ("score cp +100.4", cp(100), Some(Score::eval(90))),
        ("score cp 35281", cp(35_281), None),
        ("score cp -99999999999", cp(i32::MIN), None),
        ("score mate 3", Some(Value::Mate(Some(3))), Some(Score::mate_in(3))),
        ("score mate +", Some(Value::Mate(None)), Some(Score::mate_in(127))),
        ("score mate -", Some(Value::Mated(None)), Some(Score::mated_in(127))),
        ("score mate -0", Some(Value::Mated(Some(0))), Some(Score::mated_in(0))),
        ("score cp 50 lowerbound", cp(50), None),
        ("score cp nan", None, None),
        ("multipv 2 score cp 50", None, None),
        ("string score cp 50", None, None),
        ("score cp 50 pv 3c3d", None, None),
    ] {
        let answer = answer(&format!("info {info}|bestmove 7g7f")).unwrap();
        assert_eq!(
            (answer.last.as_ref().map(|last| last.value), answer.score()),
            (value, score),
            "{info}"
        );
    }
}

#[test]
fn the_last_exact_score_outlives_a_bound() {
    let lines = "info depth 3 score cp 10 pv 2g2f|info depth 4 score cp -40 upperbound pv 7g7f|\
                 info nodes 77|bestmove 7g7f ponder 3c3d";
    let answer = answer(lines).unwrap();
    assert_eq!((answer.last.as_ref().unwrap().bound, answer.depth), (Bound::Upper, 4));
    assert_eq!(answer.exact.as_ref().unwrap().line, ["2g2f".parse().unwrap()]);
    assert_eq!((answer.score(), answer.nodes), (Some(Score::eval(9)), Nodes(77)));
}

#[test]
fn a_score_for_another_move_than_the_best_is_no_score() {
    for lines in [
        "info depth 3 score cp 10 pv 2g2f|bestmove 7g7f",
        "info depth 3 score cp 10 pv 7g7f|info depth 4 score cp 90 lowerbound pv 2g2f|bestmove 7g7f",
    ] {
        let answer = answer(lines).unwrap();
        assert_eq!((answer.score(), answer.last), (None, None), "{lines}");
    }
}

#[test]
fn a_search_that_stalls_is_given_up_long_before_its_deadline() {
    std::thread::scope(|scope| {
        for act in ["act=hang", "act=flood"] {
            scope.spawn(move || {
                let mut engine = start(&mock::spec(&["cue=go", act]));
                engine.limit_silence(SOON);
                let Problem::Timeout { limit, .. } =
                    search(&mut engine, &opening()).unwrap_err().problem
                else {
                    panic!("{act} is not a time-out")
                };
                assert!(limit < PATIENCE, "{act}: {limit:?}");
            });
        }
    });
}

#[test]
fn a_net_for_another_edition_stops_the_engine_even_if_it_carries_on() {
    let words =
        "say=info string Warning: NNUE hash mismatch: expected 1046128366 got 1550083241|readyok";
    let error = start_error(&mock::spec(&["cue=isready", words]), PATIENCE);
    assert_eq!(error.problem, Problem::WrongNet);
}

#[test]
fn a_repeated_answer_is_not_taken_for_the_next_one() {
    let mut engine = start(&mock::spec(&["cue=1", "act=repeat"]));
    let mut game = opening();
    for _ in 0..3 {
        let answer = search(&mut engine, &game).unwrap();
        assert_eq!(answer.score(), Some(mock::opinion(game.position())));
        game.play(answer.exact.unwrap().line[0]).unwrap();
    }
}

#[test]
fn cancelling_ends_the_wait_for_an_engine_that_has_stopped_reading() {
    let (mut engine, cancel) = (start(&mock::spec(&["cue=7", "act=hang"])), Cancel::default());
    assert!(engine.probe_evaluation(&cancel).unwrap());
    // Far more than a pipe holds is queued by the time that the token is cancelled.
    let positions = (0..2000).map(|n| {
        if n == 1999 {
            cancel.cancel();
        }
        Position::start().with_ply(7)
    });
    assert!(engine.evaluate(positions, &cancel, |_| {}).unwrap_err().is_cancelled());
}

#[test]
fn either_name_of_the_evaluation_command_is_found() {
    for (script, found) in [
        (&["eval=e"][..], true),
        (&["eval=eval"], true),
        (&["eval=none"], false),
        (&["cue=e", "say=eval = 0"], false),
    ] {
        let mut engine = start(&mock::spec(script));
        assert_eq!(engine.probe_evaluation(&Cancel::default()), Ok(found), "{script:?}");
    }
}

#[test]
fn a_block_with_a_lost_extra_or_refused_reply_is_never_confirmed() {
    for act in ["act=skip", "act=repeat", "act=refuse", "act=exit"] {
        let (mut engine, cancel) = (start(&mock::spec(&["cue=700", act])), Cancel::default());
        assert!(engine.probe_evaluation(&cancel).unwrap());
        let positions = (1..2000).map(|ply| Position::start().with_ply(ply));
        let mut confirmed = 0;
        let outcome = engine.evaluate(positions, &cancel, |block| confirmed += block.len());
        assert_eq!((outcome.is_err(), confirmed), (true, EVALUATION_BLOCK), "{act}");
    }
}
