//! Static exchange evaluation.

use super::{Movers, Position};
use crate::{Bitboard, Move, PieceKind, Square};

impl Position {
    /// Whether the legal move `mv` gains at least `threshold`, if both sides then capture on its
    /// destination, cheapest piece first, for as long as it pays.
    ///
    /// Pieces count at their [`capture_value`](PieceKind::capture_value). Pins and promotions are
    /// ignored.
    #[inline]
    pub fn see(&self, mv: Move, threshold: i32) -> bool {
        let to = mv.to();
        let gain = self.piece_on(to).map_or(0, |piece| piece.kind().capture_value()) - threshold;
        if gain < 0 {
            return false;
        }
        let (moved, vacated) = match mv.from() {
            Some(from) => (self.occupant(from), Bitboard::of(from)),
            None => (self.lands(mv), Bitboard::EMPTY),
        };
        let at_risk = moved.kind().capture_value();
        gain >= at_risk || self.survives_exchange(to, self.occupied() ^ vacated, at_risk - gain)
    }

    /// `swing` is by how much the side on turn would be ahead after its next capture.
    fn survives_exchange(&self, square: Square, mut occupied: Bitboard, mut swing: i32) -> bool {
        let mut side = !self.side_to_move();
        let loser = loop {
            let attackers = self.attackers(side, square, occupied) & occupied;
            let Some(from) = self.cheapest(attackers) else { break side };
            let kind = self.occupant(from).kind();
            occupied ^= Bitboard::of(from);
            if kind == PieceKind::King {
                let defended = (self.attackers(!side, square, occupied) & occupied).any();
                break if defended { side } else { !side };
            }
            // Meeting the threshold exactly is a win for the mover, and so a loss for the other.
            swing = kind.capture_value() - swing;
            if swing < i32::from(side == self.side_to_move()) {
                break !side;
            }
            side = !side;
        };
        loser != self.side_to_move()
    }

    #[inline]
    fn cheapest(&self, attackers: Bitboard) -> Option<Square> {
        use Movers::*;
        attackers.first()?;
        [Pawn, Lance, Knight, Silver, Gold, Bishop, Rook, King]
            .into_iter()
            .find_map(|movers| (attackers & self.all(movers)).first())
    }
}
