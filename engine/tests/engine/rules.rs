use proptest::prelude::*;
use yonabe_engine::{
    Color, DeclarationRule, Game, Move, PackedSfen, PieceKind, Position, PositionError, Square,
};

use crate::{seeded, shared};

#[test]
fn perft_from_the_start() {
    let counts: Vec<_> = (1..=4).map(|depth| Position::start().perft(depth)).collect();
    assert_eq!(counts, [30, 900, 25_470, 719_731]);
}

#[test]
#[ignore = "needs ../shared"]
fn perft_agrees_with_published_counts() {
    let table = shared("rules/perft_shogiops.tsv");
    let cases = shared("rules/cases.md");
    let section = cases.split("\n## ").find(|section| section.starts_with("Perft")).unwrap();
    let from_table = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let from_cases = section.lines().filter(|line| line.starts_with("| `")).flat_map(|line| {
        let cells: Vec<_> = line.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
        let sfen = cells[1];
        cells[2].split(", ").map(move |count| [sfen].into_iter().chain(count.split(": ")).collect())
    });
    let mut checked = 0;
    for row in from_table.chain(from_cases) {
        let expected: u64 = row[2].parse().unwrap();
        if expected < 100_000_000 {
            let position: Position = row[0].parse().unwrap();
            assert_eq!(position.perft(row[1].parse().unwrap()), expected, "{row:?}");
            checked += 1;
        }
    }
    assert!(checked > 340, "only {checked} counts were read");
}

#[test]
fn impossible_positions_are_refused_with_their_cause() {
    for (sfen, cause) in [
        ("4k4/9/9/9/9/9/9/9/4K4 b 19P 1", PositionError::TooMany(PieceKind::Pawn)),
        ("4k4/9/9/9/9/9/9/9/3KK4 b - 1", PositionError::TooMany(PieceKind::King)),
        ("4k4/N8/9/9/9/9/9/9/4K4 b - 1", PositionError::Stuck(Square::S9b)),
        ("4k4/9/9/9/2P6/9/2P6/9/4K4 b - 1", PositionError::DoublePawn(7)),
        ("4k4/4G4/9/9/9/9/9/9/4K4 b - 1", PositionError::KingEnPrise(Color::White)),
    ] {
        assert_eq!(sfen.parse::<Position>(), Err(cause));
    }
}

#[test]
fn a_game_reads_back_from_its_text() {
    for text in
        ["startpos", "startpos moves 7g7f 3c3d 8h2b+", "sfen 4k4/9/9/9/9/9/9/9/9 b G 7 moves G*5b"]
    {
        assert_eq!(text.parse::<Game>().unwrap().to_string(), text);
    }
    let error = "position startpos moves 7g7f 7g7f".parse::<Game>().unwrap_err();
    assert!(error.to_string().starts_with("7g7f is illegal in lnsg"), "{error}");
}

#[test]
fn every_move_reads_back_from_its_text() {
    for mv in (0..=u16::MAX).filter_map(Move::from_bits) {
        assert_eq!(mv.to_string().parse(), Ok(mv));
    }
}

#[test]
fn the_pieces_of_a_handicap_count_for_the_side_that_gave_them() {
    let allowed = |board: &str, turn_and_hands: &str| {
        let position: Position = format!("{board} {turn_and_hands}").parse().unwrap();
        DeclarationRule::ALL.map(|rule| rule.allows(&position))
    };
    // A rook and a bishop are out of the game, and White has ten points on the board.
    let white = "K8/+R+B7/GGSS+N+N+L+L1/9/9/9/+p+p+p+p+p+p3/ggss5/7k1";
    assert_eq!(allowed(white, "w 10P2n2l2p"), [false; 5]);
    assert_eq!(allowed(white, "w 9P2n2l3p"), [false, false, false, false, true]);
    assert_eq!(allowed(white, "w 5P2n2l7p"), [false, false, true, false, true]);
    let black = "1K7/5SSGG/3+P+P+P+P+P+P/9/9/9/1+l+l+n+nssgg/7+b+r/8k";
    assert_eq!(allowed(black, "b 2N2L12P"), [false; 5]);
}

const BUSY: &str = "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1";

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn a_damaged_sfen_is_refused_or_playable(at in 0..BUSY.len(), patch in "[0-9+/ plnsgbrkPLNSGBRK-]{0,3}") {
        let text = format!("{}{patch}{}", &BUSY[..at], &BUSY[at + 1..]);
        if let Ok(position) = text.parse::<Position>() {
            prop_assert_eq!(position.to_string().parse(), Ok(position));
            prop_assert!(position.legal_moves().iter().all(|&mv| position.is_legal(mv)));
        }
    }

    #[test]
    fn damaged_packed_bytes_are_refused_or_possible(at in 0..32_usize, patch: u8) {
        let PackedSfen(mut bytes) = BUSY.parse::<Position>().unwrap().pack().unwrap();
        bytes[at] = patch;
        if let Ok(position) = PackedSfen(bytes).unpack() {
            prop_assert_eq!(position.to_string().parse(), Ok(position));
        }
    }
}
