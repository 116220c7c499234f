use std::cell::{Cell, RefCell};
use std::time::Duration;

use yonabe_engine::{
    Choice, Evaluator, Game, Host, Info, Limits, Move, Net, Nodes, Report, Score, Searcher, Shape,
    Simd, TimeLimit,
};

use crate::shared;

const MIDDLEGAME: &str = "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1";

/// A host whose clock gains a millisecond whenever it is read.
#[derive(Default)]
struct Script {
    ticks: Cell<u64>,
    stops: bool,
    yields: bool,
    lines: RefCell<Vec<(usize, Score, Move)>>,
}

impl Host for Script {
    fn elapsed(&self) -> Duration {
        Duration::from_millis(self.ticks.replace(self.ticks.get() + 1))
    }

    fn should_stop(&self) -> bool {
        self.stops
    }

    fn should_yield(&self) -> bool {
        self.yields
    }

    fn inform(&self, info: &Info) {
        self.lines.borrow_mut().push((info.rank, info.score, info.pv[0]));
    }
}

fn search_with(host: &Script, game: &str, limits: &Limits) -> Report {
    Searcher::new(Evaluator::Handwritten, 1).search(&game.parse().unwrap(), limits, host)
}

fn search(game: &str, limits: &Limits) -> Report {
    search_with(&Script::default(), game, limits)
}

#[test]
fn a_node_limit_is_kept_exactly_and_the_line_is_legal() {
    for nodes in [500, 5_000, 50_000] {
        let report = search(MIDDLEGAME, &Limits::nodes(Nodes(nodes)));
        assert_eq!(report.nodes, Nodes(nodes));
        let mut game: Game = MIDDLEGAME.parse().unwrap();
        assert_eq!(report.pv.iter().try_for_each(|&mv| game.play(mv)), Ok(()));
    }
}

#[test]
fn a_cleared_searcher_repeats_itself_on_every_code_path() {
    let (game, limits) = (MIDDLEGAME.parse().unwrap(), Limits::nodes(Nodes(20_000)));
    let mut reports = Vec::new();
    for simd in Simd::available() {
        let mut searcher = Searcher::new(Net::random(Shape::KP256, 5).with_simd(simd).into(), 1);
        for _ in 0..2 {
            reports.push(searcher.search(&game, &limits, &Script::default()));
            searcher.clear();
        }
    }
    assert!(reports.iter().all(|report| *report == reports[0]), "{reports:?}");
}

#[test]
fn a_search_that_is_stopped_at_once_still_has_a_searched_move() {
    let report =
        search_with(&Script { stops: true, ..Script::default() }, MIDDLEGAME, &Limits::default());
    assert!(report.depth >= 1 && matches!(report.choice, Choice::Move(_)), "{report:?}");
}

#[test]
fn time_comes_from_the_host() {
    let host = Script::default();
    let time = Some(TimeLimit::Move(Duration::from_millis(40)));
    search_with(&host, MIDDLEGAME, &Limits { time, ..Limits::default() });
    // The clock is read once more if the time runs out within a look for a mate.
    assert!((41..=42).contains(&host.ticks.get()));
}

#[test]
fn a_search_in_slices_reaches_its_depth() {
    let mut searcher = Searcher::new(Evaluator::Handwritten, 4);
    searcher.begin(&Game::default(), &Limits::depth(9));
    let host = Script { yields: true, ..Script::default() };
    let (slices, report) = (1..5000).find_map(|n| Some((n, searcher.resume(&host)?))).unwrap();
    assert!(slices > 5 && report.depth == 9, "{slices} slices: {report:?}");
}

#[test]
fn extra_lines_are_distinct_and_in_order() {
    let host = Script::default();
    search_with(&host, MIDDLEGAME, &Limits { extra_lines: 2, ..Limits::depth(5) });
    let [.., first, second, third] = host.lines.borrow()[..] else { panic!("too few lines") };
    assert_eq!([first.0, second.0, third.0], [1, 2, 3]);
    assert!(first.1 >= second.1 && second.1 >= third.1);
    assert!(first.2 != second.2 && second.2 != third.2 && first.2 != third.2);
}

#[test]
fn only_the_listed_legal_moves_are_searched() {
    let only_moves = vec!["1i1h".parse().unwrap(), "5e5d".parse().unwrap()];
    let report = search("startpos", &Limits { only_moves, ..Limits::depth(4) });
    assert_eq!(report.choice.to_string(), "1i1h");
}

#[test]
fn it_resigns_without_a_move_and_declares_when_it_may() {
    assert_eq!(search("8k/9/7+R1/9/9/9/9/9/K8 w - 1", &Limits::depth(3)).choice, Choice::Resign);
    let entered = "1p7/KRRBBPPPP/NN7/9/9/9/9/9/8k b 2P 1";
    assert_eq!(search(entered, &Limits::depth(3)).choice, Choice::Declare);
    let one_step_short = "9/1RRBBPPPP/1NN6/K8/9/9/9/9/8k b 2P 1";
    let limits = Limits { exhaustive: true, ..Limits::depth(3) };
    assert_eq!(search(one_step_short, &limits).score, Score::mate_in(3));
}

#[test]
fn a_lost_side_takes_a_repetition_but_not_by_perpetual_check() {
    let shuffle = "4k4/9/9/9/9/9/9/9/4K4 w 2r2b 1 moves 5a5b 5i5h 5b5a";
    let report = search(shuffle, &Limits::depth(4));
    assert_eq!((report.choice.to_string(), report.score), ("5h5i".into(), Score::ZERO));

    let checks = "6k2/9/9/9/9/9/9/4R4/K8 b r2b4g 1 moves 5h3h 3a2a 3h2h 2a3a";
    let only_moves = vec!["2h3h".parse().unwrap()];
    let report = search(checks, &Limits { only_moves, ..Limits::depth(1) });
    assert_eq!(report.score, Score::eval(-Score::MAX_EVAL));
}

#[test]
fn an_exhaustive_search_finds_a_mate_that_needs_a_refusal_to_promote() {
    let problem = "5B1n1/8k/6Rpp/9/9/9/1+p7/9/K8 b rb4g4s3n4l15p 1";
    let report = search(problem, &Limits { exhaustive: true, ..Limits::depth(5) });
    assert_eq!((report.choice.to_string(), report.score), ("4a2c".into(), Score::mate_in(5)));
}

#[test]
#[ignore = "needs ../shared"]
fn an_exhaustive_search_finds_a_mate_in_n_at_depth_n() {
    for (plies, count) in [(1, 500), (3, 200), (5, 5)] {
        for problem in shared(&format!("mates/mate{plies}.sfen")).lines().take(count) {
            let report = search(problem, &Limits { exhaustive: true, ..Limits::depth(plies) });
            assert!(report.score >= Score::mate_in(plies.into()), "{problem}: {report:?}");
        }
    }
}

#[test]
fn a_mate_that_needs_a_bishop_to_stay_unpromoted_is_found() {
    // A horse on 8c would make the pawn's drop a mate, which is forbidden.
    let problem = "1n1B5/k8/ppR6/9/9/9/7+p1/9/8K b rb4g4s3n4l15p 1";
    for extra_lines in [0, 2] {
        let report = search(problem, &Limits { extra_lines, ..Limits::nodes(Nodes(100_000)) });
        assert_eq!((report.choice.to_string(), report.score), ("6a8c".into(), Score::mate_in(5)));
    }
}
