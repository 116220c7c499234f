//! The referee against rule cases that other shogi programs publish.

use std::collections::HashMap;
use std::fs;

use yonabe_engine::Color::{self, Black, White};
use yonabe_engine::Game;
use yonabe_records::{DrawReason, Ending, FaultKind, WinReason};
use yonabe_selfplay::Rules;

use crate::support::{RULES, ending_of, fault, next_in, play_by, shared, went_on, win};

fn read(file: &str) -> String {
    String::from_utf8_lossy(&fs::read(shared(file)).unwrap()).into_owned()
}

/// The cells of the `count` rows that start with a position, in the section under `heading`.
fn cases(heading: &str, count: usize) -> Vec<Vec<String>> {
    let text = read("rules/cases.md");
    let section = text.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let cells = |row: &str| row.split('|').skip(1).map(|it| it.trim().replace('`', "")).collect();
    let rows: Vec<_> = section.lines().filter(|row| row.starts_with("| `")).map(cells).collect();
    assert_eq!(rows.len(), count, "{heading}");
    rows
}

fn mover(start: &str) -> Color {
    start.parse::<Game>().unwrap().position().side_to_move()
}

fn assert_legality(sfen: &str, mv: &str, is_legal: bool) {
    let expected = (!is_legal).then_some((mover(sfen), FaultKind::IllegalMove));
    assert_eq!(fault(&ending_of(sfen, mv)), expected, "{mv} in {sfen}");
}

#[test]
#[ignore = "needs ../shared"]
fn single_moves_are_allowed_or_refused() {
    for case in cases("Pawn drops", 14) {
        assert_legality(&case[0], &case[1], case[2] == "legal");
    }
    let pawn_drop_mates = read("rules/pawn_drop_mates.tsv");
    assert_eq!(pawn_drop_mates.lines().count(), 30);
    for (sfen, mv) in pawn_drop_mates.lines().map(|line| line.split_once('\t').unwrap()) {
        assert_legality(sfen, mv, false);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn no_legal_move_loses() {
    for case in cases("No legal move", 2) {
        assert_eq!(ending_of(&case[0], ""), win(!mover(&case[0]), WinReason::NoLegalMove));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn repetitions_end_on_the_right_move_with_the_right_result() {
    for case in cases("Repetition", 11) {
        let record = play_by(&case[0], &RULES, |game, _| Ok(next_in(&case[1], game)));
        assert_eq!(record.moves.len(), case[1].split(' ').count(), "{case:?}");
        let is_right = match case[2].split(' ').next().unwrap() {
            "draw" => record.ending == Ending::Draw(DrawReason::Repetition),
            "Black" => record.ending == win(White, WinReason::PerpetualCheck),
            "White" => record.ending == win(Black, WinReason::PerpetualCheck),
            _ => went_on(&record.ending),
        };
        assert!(is_right, "{case:?} ended in {:?}", record.ending);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn declarations_win_or_are_faults() {
    for case in cases("Entering-king", 22) {
        let (ending, side) = (ending_of(&case[0], "win"), mover(&case[0]));
        if case[1] == "yes" {
            assert_eq!(ending, win(side, WinReason::Declaration), "{case:?}");
        } else {
            assert_eq!(fault(&ending), Some((side, FaultKind::FalseDeclaration)), "{case:?}");
        }
    }
}

/// The moves of a CSA game from the usual start, such as `+7776FU`, in USI notation.
fn usi_moves(csa: &str) -> String {
    let square = |digits: &str| {
        let [file, rank] = digits.as_bytes() else { unreachable!() };
        format!("{}{}", char::from(*file), char::from(rank - b'1' + b'a'))
    };
    let mut arrived = HashMap::new();
    let mut script = String::new();
    for line in csa.lines().filter(|line| line.starts_with(['+', '-']) && line.len() >= 7) {
        let (from, to, piece) = (&line[1..3], &line[3..5], &line[5..7]);
        let is_promoted = ["TO", "NY", "NK", "NG", "UM", "RY"].contains(&piece);
        let suffix = if is_promoted && arrived.get(from) != Some(&piece) { "+" } else { "" };
        arrived.insert(to, piece);
        let in_hand = ["FU", "KY", "KE", "GI", "KI", "KA", "HI"].iter().position(|&it| it == piece);
        let origin = match in_hand {
            Some(kind) if from == "00" => format!("{}*", &"PLNSGBR"[kind..=kind]),
            _ => square(from),
        };
        script += &format!("{origin}{}{suffix} ", square(to));
    }
    script
}

#[test]
#[ignore = "needs ../shared"]
fn real_games_end_as_the_rules_say() {
    let replay = |name: &str, then: &str, max_plies| {
        let script = usi_moves(&read(&format!("records/csa/shogiserver_{name}.csa"))) + then;
        let rules = Rules { max_plies, ..RULES };
        play_by("startpos", &rules, |game, _| Ok(next_in(&script, game))).ending
    };
    let ending = |name, then| replay(name, then, 512);

    assert_eq!(ending("oute_sennichite", ""), win(White, WinReason::PerpetualCheck));
    assert_eq!(ending("oute_sennichite2", ""), win(Black, WinReason::PerpetualCheck));
    assert_eq!(ending("oute_sennichite3", ""), win(White, WinReason::PerpetualCheck));
    assert!(went_on(&ending("not_sennichite", "")));
    assert_eq!(fault(&ending("uchifuzume", "P*6d")), Some((White, FaultKind::IllegalMove)));
    assert!(went_on(&ending("not_uchifuzume", "P*9b")));
    assert_eq!(ending("jishogi_kachi", "win"), win(White, WinReason::Declaration));
    assert_eq!(replay("max_moves_draw", "", 256), Ending::Draw(DrawReason::MoveLimit));
}
