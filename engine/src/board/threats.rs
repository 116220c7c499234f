//! Where a piece could be won, for all of a node's quiet moves at once.

use super::{Movers, Position, attacks};
use crate::{Bitboard, Color, PieceKind};

/// The squares that one side attacks.
struct Coverage {
    /// With a pawn; with that, a lance or a knight; and with any of those or a general.
    by_cheap: [Bitboard; 3],
    once: Bitboard,
    twice: Bitboard,
}

impl Coverage {
    #[inline(always)]
    fn new(position: &Position, color: Color) -> Self {
        let (own, occupied) =
            (|movers| position.all(movers) & position.of(color), position.occupied());
        let pawns = own(Movers::Pawn).advanced(color);
        let mut it = Self { by_cheap: [pawns; 3], once: pawns, twice: Bitboard::EMPTY };
        own(Movers::Lance)
            .into_iter()
            .for_each(|from| it.add(attacks::lance(color, from, occupied)));
        for from in own(Movers::Knight) {
            it.add(attacks::steps(color, PieceKind::Knight, from));
        }
        it.by_cheap[1] = it.once;
        for from in own(Movers::Silver) | own(Movers::Gold) {
            it.add(attacks::steps(color, position.occupant(from).kind(), from));
        }
        it.by_cheap[2] = it.once;
        own(Movers::Bishop).into_iter().for_each(|from| it.add(attacks::bishop(from, occupied)));
        own(Movers::Rook).into_iter().for_each(|from| it.add(attacks::rook(from, occupied)));
        own(Movers::King).into_iter().for_each(|from| it.add(attacks::ring(from)));
        it
    }

    #[inline(always)]
    fn add(&mut self, squares: Bitboard) {
        self.twice |= self.once & squares;
        self.once |= squares;
    }
}

/// A cheap stand-in for static exchange evaluation, which knows nothing of pieces behind others.
pub(crate) struct Threats {
    ours: Coverage,
    theirs: Coverage,
}

impl Threats {
    #[inline(always)]
    pub(crate) fn new(position: &Position) -> Self {
        let us = position.side_to_move();
        Self { ours: Coverage::new(position, us), theirs: Coverage::new(position, !us) }
    }

    /// Where the mover's `kind` is attacked by a cheaper piece, or attacked and not defended. If it
    /// `steps_there`, its own attack on the square is no defence.
    #[inline(always)]
    pub(crate) fn against(&self, kind: PieceKind, steps_there: bool) -> Bitboard {
        let defended = if steps_there { self.ours.twice } else { self.ours.once };
        let by_cheaper = match kind.unpromoted() {
            PieceKind::Pawn => Bitboard::EMPTY,
            PieceKind::Lance | PieceKind::Knight => self.theirs.by_cheap[0],
            PieceKind::Silver | PieceKind::Gold => self.theirs.by_cheap[1],
            PieceKind::King => self.theirs.once,
            _ => self.theirs.by_cheap[2],
        };
        by_cheaper | self.theirs.once.without(defended)
    }
}
