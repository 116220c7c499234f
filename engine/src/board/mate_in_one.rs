//! A quick test for mate in one.

use super::movegen::live_squares;
use super::{Movers, Position, attacks};
use crate::{Bitboard, Move, Piece, PieceKind, Square};

/// The squares from which a single step can reach a king's ring: two files and three ranks away.
static NEAR_KING: [Bitboard; 81] = {
    let mut table = [Bitboard::EMPTY; 81];
    let mut n = 0;
    while n < 81 * 81 {
        let (king, other) = (Square::ALL[n / 81], Square::ALL[n % 81]);
        if king.file().abs_diff(other.file()) <= 2 && king.rank().abs_diff(other.rank()) <= 3 {
            table[king.index()].0 |= 1 << other.index();
        }
        n += 1;
    }
    table
};

impl Position {
    /// A move that mates, if there is one by a knight or from next to the king.
    ///
    /// Such a move is always right, but mates from a distance or by discovery are missed, as is
    /// any mate by a mover who is in check.
    pub(crate) fn mate_in_one(&self) -> Option<Move> {
        let king = self.king(!self.side_to_move()).filter(|_| !self.in_check())?;
        self.mate_near(king, self.cover_near(king) & attacks::ring(king))
    }

    /// The same, given the squares next to the opponent's `king` that the mover attacks.
    #[inline]
    pub(super) fn mate_near(&self, king: Square, covered: Bitboard) -> Option<Move> {
        let (us, ring) = (self.side_to_move(), attacks::ring(king));
        let flights = ring.without(self.of(!us) | covered);
        let mut contacts = covered.without(self.of(us));
        if flights.is_empty() {
            contacts |= attacks::steps(!us, PieceKind::Knight, king).without(self.of(us));
        }
        contacts.into_iter().find_map(|to| self.mate_on(to, king, flights))
    }

    /// The mover's attacks, complete around `king` and passing through it.
    #[inline]
    fn cover_near(&self, king: Square) -> Bitboard {
        let us = self.side_to_move();
        let (ours, occupied) = (self.of(us), self.occupied() ^ Bitboard::of(king));
        let own = |movers| self.all(movers) & ours;
        let mut covered = own(Movers::Pawn).advanced(us);
        for from in ours.without(self.all(Movers::Pawn)) & NEAR_KING[king.index()] {
            covered |= attacks::steps(us, self.occupant(from).kind(), from);
        }
        for from in own(Movers::Lance) & attacks::ring(king).whole_files() {
            covered |= attacks::lance(us, from, occupied);
        }
        for from in own(Movers::Bishop) {
            covered |= attacks::bishop(from, occupied);
        }
        for from in own(Movers::Rook) {
            covered |= attacks::rook(from, occupied);
        }
        covered
    }

    /// A mating move to `to`. The piece has to check and to take away all of `flights`; the few
    /// moves that do are then played to make sure.
    fn mate_on(&self, to: Square, king: Square, flights: Bitboard) -> Option<Move> {
        let (us, occupied) = (self.side_to_move(), self.occupied());
        let needed = flights | Bitboard::of(king);
        let blockers = occupied ^ Bitboard::of(king);
        let encloses = |piece| needed.without(attacks::of(piece, to, blockers)).is_empty();
        if flights.without(attacks::straight(to) | attacks::slanted(to)).any() {
            return None;
        }
        let defenders = self.attackers(!us, to, occupied).without(Bitboard::of(king));
        if defenders.any() && defenders.without(self.sliders_toward(us, king).1).any() {
            return None;
        }
        let mates = |&mv: &Move| self.keeps_king_safe(mv) && self.after(mv).is_mated();

        if !occupied.has(to) {
            let droppable = PieceKind::IN_HAND[1..].iter().filter(|&&kind| self.hand(us).has(kind));
            let drop = droppable
                .filter(|&&kind| encloses(Piece::new(us, kind)))
                .map(|&kind| Move::drop(kind, to))
                .find(mates);
            if drop.is_some() {
                return drop;
            }
        }
        let zone = Bitboard::far_ranks(us, 3);
        self.attackers(us, to, occupied).into_iter().find_map(|from| {
            let piece = self.occupant(from);
            let may_promote = piece.kind().promoted().is_some() && (zone.has(from) || zone.has(to));
            let may_stay = live_squares(us, piece.kind()).has(to);
            [(true, may_promote), (false, may_stay)]
                .into_iter()
                .filter(|&(promotes, allowed)| allowed && encloses(piece.promoted_if(promotes)))
                .map(|(promotes, _)| Move::step(from, to, promotes))
                .find(mates)
        })
    }
}
