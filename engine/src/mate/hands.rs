//! Proof and disproof hands: the least that the attacker needs for a mate, and the most with which
//! it still fails. With them, one result settles a board for many hands.

use crate::board::attacks;
use crate::{Hand, Move, PieceKind, Position};

fn hand_of(count: impl Fn(PieceKind) -> u32) -> Hand {
    PieceKind::IN_HAND.into_iter().fold(Hand::EMPTY, |hand, kind| hand.plus(kind, count(kind)))
}

/// The hand from which the mover's `mv` leads to the hand `after`, or to one that covers it.
pub(super) fn before(position: &Position, mv: Move, after: Hand) -> Hand {
    let captured = position.piece_on(mv.to()).map(|piece| piece.kind().unpromoted());
    match (mv.dropped(), captured) {
        (Some(kind), _) => after.plus(kind, 1),
        (_, Some(kind)) if after.has(kind) => after.minus_one(kind),
        _ => after,
    }
}

/// The proof hand where the defender is to move and every evasion loses to one of `proofs`.
pub(super) fn against_every_evasion(
    position: &Position,
    proofs: impl Iterator<Item = Hand>,
) -> Hand {
    let defender = position.side_to_move();
    let could_block =
        position.king(defender).zip(position.checkers().first()).is_some_and(|(king, checker)| {
            !position.checkers().several() && attacks::between(king, checker).any()
        });
    // Blocking with a kind that the defender lacks was not searched, so it must go on lacking it.
    let withheld = hand_of(|kind| {
        let lacks = could_block && !position.hand(defender).has(kind);
        if lacks { position.hand(!defender).count(kind) } else { 0 }
    });
    proofs.fold(withheld, |a, b| hand_of(|kind| a.count(kind).max(b.count(kind))))
}

/// The disproof hand where the attacker is to move and every check fails up to one of `disproofs`.
pub(super) fn despite_every_check(
    position: &Position,
    disproofs: impl Iterator<Item = Hand>,
) -> Hand {
    // Dropping a kind that the attacker lacks was not searched, so it must go on lacking it.
    let held = position.hand(position.side_to_move());
    let most = hand_of(|kind| if held.has(kind) { in_hands(position, kind) } else { 0 });
    disproofs.fold(most, |a, b| hand_of(|kind| a.count(kind).min(b.count(kind))))
}

/// The disproof hand where the defender has an evasion that escapes up to `disproof`.
///
/// A disproof hand never has more than the two hands hold together. So a piece that the evasion
/// drops is always left to the defender.
pub(super) fn despite_an_evasion(position: &Position, disproof: Hand) -> Hand {
    hand_of(|kind| disproof.count(kind).min(in_hands(position, kind)))
}

fn in_hands(position: &Position, kind: PieceKind) -> u32 {
    let mover = position.side_to_move();
    position.hand(mover).count(kind) + position.hand(!mover).count(kind)
}
