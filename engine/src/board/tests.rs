use super::*;
use crate::testing::random_positions;
use crate::{Move, PieceKind};

fn position(sfen: &str) -> Position {
    sfen.parse().unwrap()
}

#[test]
fn moves_agree_with_rsshogi() {
    for ours in random_positions(40) {
        let theirs = rsshogi::board::position_from_sfen(&ours.to_string()).unwrap();
        let mut list = rsshogi::board::MoveList::new();
        rsshogi::board::movegen::generate_legal_all(&theirs, &mut list);
        let mut expected: Vec<_> = list.iter().map(|mv| mv.to_usi()).collect();
        let mut found: Vec<_> = ours.legal_moves().iter().map(Move::to_string).collect();
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{ours}");
    }
}

#[test]
fn packing_agrees_with_rsshogi() {
    let handicap = position("1nsgkgsn1/9/ppppppppp/9/9/9/PPPPPPPP1/1B5R1/LNS1KGS1L w - 1");
    for ours in random_positions(20).chain([handicap]) {
        let theirs = rsshogi::board::position_from_sfen(&ours.to_string()).unwrap();
        let packed = ours.pack().unwrap();
        assert_eq!(packed.0, theirs.to_packed_sfen().data, "{ours}");
        assert_eq!(packed.unpack(), Ok(ours.with_ply(1)));
    }
}

#[test]
fn a_played_position_equals_the_same_one_parsed() {
    for played in random_positions(40) {
        assert_eq!(position(&played.to_string()), played);
        assert_eq!(played.mirrored().mirrored(), played);
    }
}

#[test]
fn exactly_the_generated_moves_are_legal() {
    let every_move: Vec<_> = (0..=u16::MAX).filter_map(Move::from_bits).collect();
    for position in random_positions(10) {
        let mut generated = position.legal_moves().to_vec();
        generated.sort_by_key(|mv| mv.bits());
        let accepted: Vec<_> =
            every_move.iter().copied().filter(|&mv| position.is_legal(mv)).collect();
        assert_eq!(accepted, generated, "{position}");
    }
}

#[test]
fn checks_are_foreseen() {
    for position in random_positions(40) {
        let checks = CheckSquares::new(&position);
        for &mv in position.legal_moves().iter() {
            let given = position.after(mv).in_check();
            assert_eq!(checks.gives_check(&position, mv), given, "{mv} in {position}");
        }
    }
}

#[test]
fn the_quick_mate_test_is_never_wrong_and_finds_most() {
    let (mut mates, mut found) = (0, 0);
    for position in random_positions(200).filter(|position| !position.in_check()) {
        mates += u32::from(position.legal_moves().iter().any(|&mv| position.after(mv).is_mated()));
        if let Some(mv) = position.mate_in_one() {
            assert!(position.is_legal(mv) && position.after(mv).is_mated(), "{mv} in {position}");
            found += 1;
        }
    }
    assert!(mates > 300 && found * 10 > mates * 8, "{found} of {mates}");
}

#[test]
fn exchanges_are_counted_to_the_end() {
    let value = PieceKind::capture_value;
    let (pawn, silver) = (value(PieceKind::Pawn), value(PieceKind::Silver));
    for (sfen, mv, gain) in [
        ("4k4/9/9/4p4/4S4/9/9/9/4K4 b - 1", "5e5d", pawn),
        ("4k4/9/4g4/4p4/4S4/9/9/9/4K4 b - 1", "5e5d", pawn - silver),
        // The lance behind the silver makes the gold's recapture a loss.
        ("4k4/9/4g4/4p4/4S4/9/4L4/9/4K4 b - 1", "5e5d", pawn),
        // The king may not recapture on a defended square.
        ("9/9/4k4/4p4/4S4/9/4L4/9/4K4 b - 1", "5e5d", pawn),
        ("4k4/9/4p4/9/9/9/9/9/4K4 b S 1", "S*5d", -silver),
    ] {
        let (position, mv) = (position(sfen), mv.parse().unwrap());
        assert!(position.see(mv, gain) && !position.see(mv, gain + 1), "{sfen}");
    }
}
