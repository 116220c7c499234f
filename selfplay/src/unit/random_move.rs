//! Random moves in about the mix that a search tries.

use fastrand::Rng;
use yonabe_engine::{Move, Position};

/// The chance of a capture, where there is one.
const CAPTURE_SHARE: f64 = 0.4;
/// The chance of a drop otherwise. Late in a game most legal moves are drops, and a uniform choice
/// would do little but empty the hands.
const DROP_SHARE: f64 = 0.3;

/// One of `moves`, the legal moves of `position`, unless there are none.
pub(super) fn random_move(position: &Position, moves: &[Move], rng: &mut Rng) -> Option<Move> {
    let is_capture = |mv| position.is_capture(mv);
    let is_drop = |mv: Move| mv.dropped().is_some();

    if rng.f64() < CAPTURE_SHARE
        && let Some(capture) = pick(moves, rng, is_capture)
    {
        return Some(capture);
    }
    let wants_drop = rng.f64() < DROP_SHARE;
    pick(moves, rng, |mv| is_drop(mv) == wants_drop && !is_capture(mv))
        .or_else(|| pick(moves, rng, |mv| !is_capture(mv)))
        .or_else(|| pick(moves, rng, |_| true))
}

fn pick(moves: &[Move], rng: &mut Rng, wanted: impl Fn(Move) -> bool) -> Option<Move> {
    let mut candidates = moves.iter().copied().filter(|&mv| wanted(mv));
    match candidates.clone().count() {
        0 => None,
        count => candidates.nth(rng.u32(..count as u32) as usize),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_hands_do_not_crowd_out_captures_and_board_moves() {
        let position: Position = "4k4/9/9/4p4/4P4/9/9/9/4K4 b RBGSNL 1".parse().unwrap();
        let (moves, mut rng) = (position.legal_moves(), Rng::with_seed(1));
        let picked: Vec<_> =
            (0..2000).filter_map(|_| random_move(&position, &moves, &mut rng)).collect();
        let captures = picked.iter().filter(|&&mv| position.is_capture(mv)).count();
        let drops = picked.iter().filter(|mv| mv.dropped().is_some()).count();
        assert!((720..880).contains(&captures), "{captures} captures");
        assert!((300..420).contains(&drops), "{drops} drops");
    }
}
