use std::time::Duration;

use fastrand::Rng;
use rsshogi::records::formats::{csa, kif};
use rsshogi::records::record::{Record, SpecialMove};
use yonabe_engine::{Centipawns, Color};
use yonabe_records::{DrawReason, Ending, GameRecord, WinReason, to_csa, to_kif};

use crate::samples;

const NAMES: [&str; 2] = ["夜なべ", "two\nlines"];

fn read_back(game: &GameRecord) -> [Record; 2] {
    [
        kif::parse_kif_str(&to_kif(game, NAMES).unwrap()).unwrap(),
        csa::parse_csa_str(&to_csa(game, NAMES).unwrap()).unwrap(),
    ]
}

#[test]
fn names_start_and_moves_are_read_back() {
    for seed in 0..12 {
        let mut game = samples::game(&mut Rng::with_seed(seed), 120);
        game.ending = Ending::Draw(DrawReason::MoveLimit);
        let skipped = seed as usize * 3;
        game.start = game.replay().map(|(position, _)| position).collect::<Vec<_>>()[skipped];
        game.moves.drain(..skipped);

        let moves: Vec<_> = game.moves.iter().map(|played| played.mv.to_string()).collect();
        for record in read_back(&game) {
            let read: Vec<_> = record.moves().iter().map(|entry| entry.mv().to_usi()).collect();
            assert_eq!(read, moves);
            assert_eq!(record.init_position_sfen(), game.start.with_ply(1).to_string());
            assert_eq!(record.metadata().black_player(), Some("夜なべ"));
            assert_eq!(record.metadata().white_player(), Some("two lines"));
        }
    }
}

#[test]
fn times_are_kept_and_scores_are_from_blacks_view() {
    let mut game = samples::game(&mut Rng::with_seed(1), 2);
    game.ending = Ending::Draw(DrawReason::Repetition);
    game.moves[1].score = Some(Centipawns(200).into());
    game.moves[1].time = Duration::from_millis(2500);

    let (kif, csa) = (to_kif(&game, NAMES).unwrap(), to_csa(&game, NAMES).unwrap());
    assert!(kif.contains("**評価値=-200\n"), "{kif}");
    assert!(csa.contains("'** -200 #"), "{csa}");
    let times = read_back(&game).map(|record| record.node(record.main_line_ids()[1]).time_ms());
    assert_eq!(times, [Some(2000), Some(2500)]);
}

#[test]
fn every_ending_keeps_its_result_and_a_fault_has_none() {
    for (ending, plies) in samples::endings().into_iter().flat_map(|e| [(e.clone(), 4), (e, 5)]) {
        let game = GameRecord { ending, ..samples::game(&mut Rng::with_seed(2), plies) };
        let winner_moves = game.ending.winner() == Some(game.final_position().side_to_move());
        let (kind, winner) = match game.ending {
            Ending::Win { by, winner } => match (by, winner_moves) {
                (WinReason::Mate | WinReason::NoLegalMove, false) => {
                    (SpecialMove::Mate, Some(winner))
                }
                (WinReason::Resignation | WinReason::Adjudication, false) => {
                    (SpecialMove::Resign, Some(winner))
                }
                (WinReason::Adjudication, true) => (SpecialMove::Interrupt, None),
                (WinReason::Declaration, true) => (SpecialMove::WinByDeclaration, Some(winner)),
                (WinReason::PerpetualCheck, _) => (SpecialMove::WinByIllegalMove, Some(winner)),

                _ => continue, // The rules do not let a game end so.
            },
            Ending::Draw(DrawReason::Repetition) => (SpecialMove::RepetitionDraw, None),
            Ending::Draw(DrawReason::MoveLimit) => (SpecialMove::MaxMoves, None),
            Ending::Draw(DrawReason::Impasse) => (SpecialMove::Impasse, None),
            Ending::Fault(_) | Ending::Unfinished => (SpecialMove::Interrupt, None),
        };
        let in_csa = if kind == SpecialMove::Mate { SpecialMove::Resign } else { kind.clone() };
        for (record, kind) in read_back(&game).into_iter().zip([kind, in_csa]) {
            let black_won =
                record.result().winner_color().map(|side| side == rsshogi::types::Color::BLACK);
            assert_eq!(black_won, winner.map(|side| side == Color::Black), "{}", game.ending);
            let read = match record.main_terminal().unwrap().kind() {
                // The same foul, told from the other side.
                SpecialMove::LoseByIllegalMove => &SpecialMove::WinByIllegalMove,
                other => other,
            };
            assert_eq!(read, &kind, "{}", game.ending);
            let words = game.ending.to_string();
            assert_eq!(record.initial_comment(), words.split(" in lnsg").next());
        }
    }
}

#[test]
fn an_illegal_move_is_an_error() {
    let mut game = samples::game(&mut Rng::with_seed(3), 4);
    game.moves.remove(0);
    assert!(to_kif(&game, NAMES).is_err() && to_csa(&game, NAMES).is_err());
}
