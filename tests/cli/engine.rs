//! `yonabe-usi`, as a GUI talks to it.

use std::process::Command;

use yonabe_engine::{Move, Net, Position};

use crate::support::{Process, YONABE_USI};

fn engine() -> Process {
    Process::start(Command::new(YONABE_USI))
}

fn first_move(answer: &str) -> Move {
    answer.split(' ').next().unwrap().parse().unwrap()
}

/// What the engine says before it answers `isready`.
fn said_so_far(engine: &mut Process) -> String {
    engine.send("isready");
    engine.read_until("readyok").join("\n")
}

#[test]
fn it_introduces_itself_and_plays_the_shipped_net() {
    let mut engine = engine();
    engine.send("usi\r");
    let greeting = engine.read_until("usiok");
    assert!(greeting[0].starts_with("id name yonabe"), "{greeting:?}");
    assert!(greeting.iter().any(|line| line.starts_with("option name EvalFile")));
    let expected = Net::shipped().evaluate(&Position::start()).to_string();
    assert_eq!(engine.ask("usinewgame\nposition startpos\ne", "eval ="), expected);
    assert_eq!(engine.ask("go perft 3", "Nodes searched:"), "25470");
    engine.send("quit");
    assert!(engine.finish());
}

#[test]
fn every_kind_of_limit_ends_in_a_legal_move() {
    let mut engine = engine();
    engine.send("setoption name USI_OwnBook value false");
    for threads in [1, 3] {
        engine.send(format!("setoption name Threads value {threads}\nposition startpos"));
        for limit in [
            "depth 5",
            "nodes 1",
            "movetime 20",
            "btime 0 wtime 0 byoyomi 100",
            "btime 300 wtime 300 binc 10 winc 10",
            "btime 500 wtime 0",
            "btime -5 wtime 0",
        ] {
            let answer = engine.ask(&format!("go {limit}"), "bestmove");
            assert!(Position::start().is_legal(first_move(&answer)), "{limit}: {answer}");
        }
    }
}

#[test]
fn a_finished_search_holds_its_answer_while_pondering_or_infinite() {
    let mut engine = engine();
    for (go, release) in [("ponder", "ponderhit"), ("ponder", "stop"), ("infinite", "stop")] {
        engine.ask(&format!("position startpos\ngo {go} depth 2"), "info depth 2");
        assert!(!said_so_far(&mut engine).contains("bestmove"), "{go}");
        assert!(Position::start().is_legal(first_move(&engine.ask(release, "bestmove"))));
    }
}

#[test]
fn multipv_and_searchmoves_go_together() {
    let mut engine = engine();
    engine.send("setoption name MultiPV value 3\ngo depth 4 searchmoves 1g1f 9g9f");
    let lines = engine.read_until("bestmove");
    let mut last: Vec<_> = lines.iter().rev().filter_map(|line| line.split_once(" pv ")).collect();
    last.truncate(2);
    assert!(last[0].0.contains("multipv 2") && last[1].0.contains("multipv 1"), "{lines:?}");
    last.sort_by_key(|(_, pv)| *pv);
    assert!(last[0].1.starts_with("1g1f") && last[1].1.starts_with("9g9f"), "{lines:?}");
}

#[test]
fn nonsense_is_named_and_never_fatal() {
    let mut engine = engine();
    for line in [
        &b"\xff\xfe go"[..],
        b"go depth",
        b"go nodes -1",
        b"setoption name Threads value 0",
        b"setoption name Colour value red",
        b"position startpos moves 7g7f 7g7f",
        b"position sfen 4k4/4G4/9/9/9/9/9/9/4K4 b - 1",
        &[b'x'; 100_000],
    ] {
        engine.send(line);
        assert!(said_so_far(&mut engine).starts_with("info string Error!"));
    }
    assert_eq!(engine.ask("go depth 1", "bestmove"), "resign");
    assert_ne!(engine.ask("position startpos\ngo depth 1", "bestmove"), "resign");
}

#[test]
fn a_net_that_cannot_be_loaded_ends_the_engine() {
    let mut engine = engine();
    let error = engine.ask("setoption name EvalFile value lost.nnue\nisready", "info string");
    assert!(error.contains("lost.nnue") && !engine.finish(), "{error}");
}

#[test]
fn go_mate_gives_a_line_or_says_that_there_is_none() {
    let mut engine = engine();
    let answer =
        engine.ask("position sfen 4k4/9/4P4/9/9/9/9/9/9 b G 1\ngo mate infinite", "checkmate");
    assert_eq!(answer, "G*5b");
    assert_eq!(engine.ask("position startpos\ngo mate infinite", "checkmate"), "nomate");
}
