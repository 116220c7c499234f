//! `yonabe-usi`, as a GUI talks to it.

use std::process::Command;

use yonabe_engine::{Evaluator, Game, Move, Net, Position};

use crate::support::{Folder, Process, YONABE_USI, shared};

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
            "rtime 20",
            "movetime 20.5",
            "btime 300 wtime 300 movestogo 40",
            "flavour 3 nodes 100",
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
        b"setoption name EnteringKingRule value TryRule",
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

#[test]
fn a_go_with_no_readable_limit_gets_a_warning_and_a_move() {
    let mut engine = engine();
    assert!(engine.ask("go nodes many", "info string Error!").contains("go nodes needs a number"));
    assert!(Position::start().is_legal(first_move(&engine.ask("", "bestmove"))));
}

#[test]
fn clocks_that_come_with_ponderhit_end_the_search_in_one_answer() {
    let mut engine = engine();
    engine.ask("position startpos moves 1g1f 9c9d 1f1e\ngo ponder", "info depth 3");
    engine.ask("ponderhit btime 0 wtime 0 byoyomi 100", "bestmove");
    engine.send("stop");
    assert_eq!(said_so_far(&mut engine), "readyok");
}

#[test]
fn a_handicap_game_is_declared_under_the_rule_that_is_set() {
    let mut engine = engine();
    engine.send("position sfen K8/+R+B7/GGSS+N+N+L+L1/9/9/9/+p+p+p+p+p+p3/ggss5/7k1 w 9P2n2l3p 1");
    assert_eq!(engine.ask("go nodes 100", "bestmove"), "win");
    engine.send("setoption name EnteringKingRule value CSARule27");
    assert_ne!(engine.ask("go nodes 100", "bestmove"), "win");
}

#[test]
fn a_low_level_varies_its_moves_and_answers_at_once() {
    let mut engine = engine();
    engine.send("setoption name Level value 1");
    let moves: Vec<_> = (0..30).map(|_| engine.ask("go byoyomi 600000", "bestmove")).collect();
    assert!(moves.iter().any(|answer| first_move(answer) != first_move(&moves[0])), "{moves:?}");
}

#[test]
fn each_new_game_is_played_by_the_champion_of_the_run_that_is_followed() {
    let (folder, mut engine) = (Folder::new(), engine());
    let start = |words: &str| folder.run(&format!("run --generations 0 --listen off {words}"));
    let [handwritten, shipped] = [Evaluator::Handwritten, Net::shipped().into()]
        .map(|evaluator| evaluator.evaluate(&Position::start()).to_string());
    start("--dir run --from-scratch");
    engine.send(format!("setoption name RunDir value {}", folder.path("run").display()));
    assert_eq!(engine.ask("usinewgame\ne", "eval ="), handwritten);

    std::fs::remove_dir_all(folder.path("run")).unwrap();
    start("--dir run");
    assert_eq!(engine.ask("isready\ne", "eval ="), handwritten);
    assert_eq!(engine.ask("usinewgame\ne", "eval ="), shipped);

    let error = engine.ask("setoption name RunDir value nowhere\nisready", "info string Error!");
    assert!(error.contains("cannot read the run nowhere") && !engine.finish(), "{error}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_exchanges_of_real_guis_get_their_answers() {
    let answer = |name: &str, start| {
        let script = std::fs::read_to_string(shared(&format!("cases/{name}.txt"))).unwrap();
        let mut engine = engine();
        for line in script.lines() {
            match line.strip_prefix("wait ") {
                Some(_) => _ = engine.read_until("info depth"),
                None => engine.send(line),
            }
        }
        let position = script.lines().find(|line| line.starts_with("position")).unwrap();
        (position.parse::<Game>().unwrap(), engine.ask("", start))
    };
    for name in ["early-ponder", "go-rtime"] {
        let (game, answer) = answer(name, "bestmove");
        assert!(game.position().is_legal(first_move(&answer)), "{name}");
    }
    assert_eq!(answer("handicap-declaration", "bestmove").1, "win");
    assert!(answer("unpromoted-mate", "bestmove").1.starts_with("6a8c "));
    let (mut game, line) = answer("mate-gives-up", "checkmate");
    line.split(' ').for_each(|mv| game.play(mv.parse().unwrap()).unwrap());
    assert!(game.position().is_mated());
}
