//! How games are counted, shown on made-up games that a match is resumed from.

use std::time::Duration;

use yonabe_engine::Color::{Black, White};
use yonabe_engine::{Color, Nodes, Position};
use yonabe_gate::{MatchError, Standing};
use yonabe_records::{
    DrawReason, Ending, Fault, FaultKind, GameRecord, PlayedMove, Source, WinReason,
};
use yonabe_stage::{Cancel, Silent};

use crate::fixtures::{sitting, uneven};

/// A game of two moves, which differs for each `number`.
fn game(number: usize, ending: Ending) -> GameRecord {
    let start = Position::start();
    let first = start.legal_moves()[number / 30];
    let moves = [first, start.after(first).legal_moves()[number % 30]].map(|mv| PlayedMove {
        mv,
        source: Source::Search,
        score: None,
        depth: 1,
        nodes: Nodes(1),
        time: Duration::ZERO,
    });
    GameRecord { start, moves: moves.into(), ending }
}

fn win(number: usize, winner: Color) -> GameRecord {
    game(number, Ending::Win { winner, by: WinReason::Resignation })
}

fn timeout(number: usize, side: Color) -> GameRecord {
    let (sfen, detail) = Default::default();
    game(number, Ending::Fault(Fault { side, kind: FaultKind::Timeout, sfen, detail }))
}

fn count(mut games: Vec<GameRecord>) -> Result<Standing, MatchError> {
    sitting(&uneven(games.len() as u32), 1, &mut games, &Silent, &Cancel::default())
}

#[test]
fn the_first_side_is_black_and_then_white() {
    let draw = game(3, Ending::Draw(DrawReason::Repetition));
    let standing = count(vec![win(0, Black), win(1, White), win(2, White), draw]).unwrap();
    assert_eq!((standing.wins, standing.draws, standing.losses), (2, 1, 1));
    assert_eq!(standing.pairs.0, [0, 1, 0, 0, 1]);
}

#[test]
fn a_game_that_was_played_before_counts_once() {
    let standing = count(vec![win(0, Black), win(1, White), win(0, Black), win(2, White)]).unwrap();
    assert_eq!((standing.wins, standing.duplicate_pairs, standing.games), (2, 1, 4));
}

#[test]
fn a_fault_is_charged_to_its_side_and_takes_its_pair_out_of_the_score() {
    let mut games: Vec<_> = (0..20).map(|number| win(number, Black)).collect();
    games[5] = timeout(5, Black);
    let standing = count(games).unwrap();
    assert_eq!(standing.conduct.map(|side| side.faults.timeouts), [0, 1]);
    assert_eq!((standing.wins, standing.losses, standing.is_void()), (9, 9, false));
}

#[test]
fn a_long_match_bears_one_fault_in_fifty_and_a_short_one_none() {
    let is_void = |games: usize, every: usize| {
        let one = |n| if n % every == 0 { timeout(n, White) } else { win(n, Black) };
        count((0..games).map(one).collect()).unwrap().is_void()
    };
    assert_eq!([is_void(600, 50), is_void(600, 30), is_void(6, 50)], [false, true, true]);
}

#[test]
fn an_unsearched_move_is_charged_to_its_mover() {
    let mut games = vec![win(0, Black), win(1, Black)];
    games[0].moves[1].source = Source::Unsearched;
    games[1].moves[0].source = Source::Unsearched;
    assert_eq!(count(games).unwrap().conduct.map(|side| side.unsearched_moves), [0, 2]);
}

#[test]
fn half_a_pair_is_not_resumed_from() {
    assert!(matches!(count(vec![win(0, Black)]), Err(MatchError::BrokenPair(1))));
}
