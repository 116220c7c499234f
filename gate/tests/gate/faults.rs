//! Outside engines that break down, played by a shell script.

use std::fs;

use yonabe_gate::{Conclusion, MatchError, Standing, Terms};
use yonabe_records::{Ending, FaultKind, GameRecord};
use yonabe_stage::{Cancel, Seed, Silent};

use crate::fixtures::{handwritten, outside, play, sitting};

/// Twenty games against an engine that runs `on_go` when it is asked to move.
fn against(on_go: &str, on_stop: &str, control: &str) -> (Standing, Vec<GameRecord>) {
    let dir = tempfile::tempdir().unwrap();
    let script = dir.path().join("engine.sh");
    let replies =
        format!("usi) echo usiok;; isready) echo readyok;; go) {on_go};; stop) {on_stop};;");
    fs::write(&script, format!("while read word rest; do case $word in {replies} esac; done"))
        .unwrap();
    let engine = outside(&format!("sh '{}'", script.display()), control);
    play(
        &Terms { time_margin_ms: 10, ..Terms::new([handwritten("nodes 20"), engine], 20, Seed(1)) },
        1,
    )
}

#[test]
fn a_crash_is_kept_with_its_standard_error_and_the_engine_is_restarted() {
    let once =
        r#"if mkdir "$0.once"; then echo out of memory >&2; exit 3; fi; echo bestmove resign"#;
    let (standing, games) = against(once, ":", "nodes 20");
    let Ending::Fault(fault) = &games[0].ending else { panic!("{}", games[0].ending) };
    assert_eq!(
        (fault.kind, &fault.sfen),
        (FaultKind::Crash, &games[0].final_position().to_string())
    );
    assert!(fault.detail.contains("out of memory"), "{fault}");
    assert_eq!(standing.conduct.map(|side| side.faults.crashes), [0, 1]);
    assert_eq!((standing.wins, standing.conclusion), (18, Some(Conclusion::AllPlayed)));
}

#[test]
fn illegal_moves_void_the_match_at_once_and_win_nothing() {
    let (standing, _) = against("echo bestmove 1a9i", ":", "nodes 20");
    assert_eq!(
        (standing.conduct[1].faults.illegal_moves, standing.games, standing.wins),
        (4, 4, 0)
    );
    assert!(standing.is_void());
}

#[test]
fn a_late_answer_is_a_time_out_and_not_a_result() {
    let (standing, _) = against(":", "echo bestmove resign", "movetime 10");
    assert_eq!((standing.conduct[1].faults.timeouts, standing.wins), (4, 0));
}

#[test]
fn an_engine_that_cannot_start_is_an_error_and_scores_nothing() {
    let terms =
        Terms::new([handwritten("nodes 20"), outside("./no-such-engine", "nodes 20")], 4, Seed(1));
    let mut games = Vec::new();
    let outcome = sitting(&terms, 2, &mut games, &Silent, &Cancel::default());
    assert!(matches!(outcome, Err(MatchError::Engine(_))) && games.is_empty());
}

#[test]
fn a_control_that_the_engine_cannot_keep_is_refused_with_the_reason() {
    // As YaneuraOu 6.50 to 9.01 declare it, as 9.40 does, and as dlshogi does.
    let released = "MinimumThinkingTime type spin default 2000 min 1000 max 100000";
    let recent = "MinimumThinkingTime type spin default 2000 min 1 max 100000";
    let deep = "UCT_NodeLimit type spin default 10000000 min 100000 max 1000000000";
    for (option, control, refusal) in [
        (released, "time 10000 inc 100", Some("cannot think for under 1s")),
        (released, "time 0 byoyomi 500", Some("cannot think for under 1s")),
        (released, "time 0 byoyomi 1000", None),
        (released, "movetime 100", None),
        (recent, "time 10000 inc 100", None),
        (deep, "depth 6", Some("ignores a depth")),
        (deep, "nodes 100", None),
    ] {
        let replies = format!(
            "usi) echo option name {option}; echo usiok;; isready) echo readyok;; \
             go) echo bestmove resign;;"
        );
        let script = format!("sh -c 'while read word rest; do case $word in {replies} esac; done'");
        let terms = Terms::new([handwritten("nodes 20"), outside(&script, control)], 2, Seed(1));
        match (sitting(&terms, 1, &mut Vec::new(), &Silent, &Cancel::default()), refusal) {
            (Ok(standing), None) => assert_eq!(standing.wins, 2),
            (Err(error), Some(words)) => assert!(error.to_string().contains(words), "{error}"),
            (outcome, _) => panic!("{option} under {control}: {outcome:?}"),
        }
    }
}
