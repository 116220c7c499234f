//! The evaluation of generation zero. It has only to play games that look like shogi, and to be a
//! fixed opponent for every rating, so changing it moves every run's Elo scale.

use crate::board::attacks;
use crate::{Bitboard, Color, PieceKind, Position, Score, Square};

const TEMPO: i32 = 20;

/// The phase at which only the endgame weights count.
const FULL_PHASE: i32 = 24;

/// A term's weight in the opening and in the endgame.
#[derive(Clone, Copy)]
struct Weight(i32, i32);

/// Per step that the king has gone from the centre file toward a castle, up to three.
const CASTLED: Weight = Weight(22, 8);
/// Per rank that the king has left its two home ranks.
const EXPOSED: Weight = Weight(-45, -15);
/// Per point of [`closeness`] of a gold or silver to its own king.
const GUARD: Weight = Weight(11, 20);
/// Per point of [`closeness`] of any piece but a pawn to the enemy king.
const BESIEGER: Weight = Weight(4, 17);
/// Per attack on the enemy king's ring.
const RING_ATTACK: Weight = Weight(10, 28);
/// Per square of the enemy king's ring that is attacked, and that only the king defends.
const RING_HOLE: Weight = Weight(20, 70);
/// Per square that a slider can move to.
const MOBILITY: Weight = Weight(7, 4);
/// Per rank that a pawn or silver has advanced, up to the middle.
const SPACE: Weight = Weight(5, 2);
/// Per hundred points of material in hand, which can go anywhere.
const IN_HAND: Weight = Weight(8, 14);

pub(super) fn evaluate(position: &Position) -> Score {
    let us = position.side_to_move();
    let mut sides = [us, !us].map(|color| Side::survey(position, color));
    for n in 0..2 {
        let holes = (sides[n].reach & sides[n].enemy_ring).without(sides[1 - n].reach);
        sides[n].add(RING_HOLE, holes.len() as usize);
    }
    let [ours, theirs] = sides;
    let phase = (ours.phase + theirs.phase).min(FULL_PHASE);
    let blend = |side: &Side| side.terms.0 * (FULL_PHASE - phase) + side.terms.1 * phase;
    Score::eval(
        ours.material - theirs.material + (blend(&ours) - blend(&theirs)) / FULL_PHASE + TEMPO,
    )
}

/// What one side has.
struct Side {
    material: i32,
    terms: Weight,
    /// Shogi's material never leaves the game, so its phase is told by pieces in hand and pieces
    /// in the enemy camp.
    phase: i32,
    /// The squares attacked by pieces other than the king.
    reach: Bitboard,
    enemy_ring: Bitboard,
}

impl Side {
    fn survey(position: &Position, color: Color) -> Self {
        let enemy_ring = position.king(!color).map_or(Bitboard::EMPTY, attacks::ring);
        let mut side =
            Self { material: 0, terms: Weight(0, 0), phase: 0, reach: Bitboard::EMPTY, enemy_ring };
        for square in position.of(color) {
            side.add_piece(position, square);
        }
        for kind in PieceKind::IN_HAND {
            let count = position.hand(color).count(kind) as i32;
            side.material += count * kind.value();
            side.add(IN_HAND, (count * kind.value()) as usize / 100);
            side.phase += if kind == PieceKind::Pawn { count / 2 } else { 2 * count };
        }
        side
    }

    fn add_piece(&mut self, position: &Position, square: Square) {
        use PieceKind::*;
        let piece = position.occupant(square);
        let (color, kind) = (piece.color(), piece.kind());
        let advance = 8 - square.seen_by(color).rank();
        if kind == King {
            self.add(CASTLED, square.file().abs_diff(4).min(3));
            return self.add(EXPOSED, advance.saturating_sub(1).min(3));
        }
        let reach = attacks::of(piece, square, position.occupied());
        self.reach |= reach;
        self.material += kind.value();
        self.phase += if advance >= 6 { 3 } else { 0 };
        self.add(RING_ATTACK, (reach & self.enemy_ring).into_iter().count());
        if matches!(kind, Pawn | Silver) {
            self.add(SPACE, advance.min(4));
        }
        if kind != Pawn {
            self.add(BESIEGER, closeness(square, position.king(!color)));
        }
        if matches!(kind, Gold | Silver | Horse) {
            self.add(GUARD, closeness(square, position.king(color)));
        }
        if matches!(kind, Lance | Bishop | Rook | Horse | Dragon) {
            self.add(MOBILITY, reach.without(position.of(color)).len() as usize);
        }
    }

    fn add(&mut self, weight: Weight, count: usize) {
        self.terms.0 += weight.0 * count as i32;
        self.terms.1 += weight.1 * count as i32;
    }
}

fn closeness(square: Square, king: Option<Square>) -> usize {
    king.map_or(0, |king| [0, 5, 3, 1, 0, 0, 0, 0, 0][square.distance(king)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_positions;

    #[test]
    fn neither_wing_nor_side_is_preferred() {
        assert_eq!(evaluate(&Position::start()), Score::eval(TEMPO));
        for mut position in random_positions(5).filter(|position| !position.in_check()) {
            let score = evaluate(&position);
            assert_eq!(evaluate(&position.mirrored()), score);
            position.pass();
            assert_eq!(evaluate(&position).get() - TEMPO, TEMPO - score.get());
        }
    }
}
