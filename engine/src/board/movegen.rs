//! Move generation.
//!
//! The generators yield *candidates*: moves that obey every rule, except that a move on the
//! board may leave the mover's king attacked. [`Position::keeps_king_safe`] settles that, and
//! the search asks it only of the moves that it gets to.

use super::{MoveSet, Movers, Position, attacks};
use crate::types::Origin;
use crate::{Bitboard, Color, Move, MoveList, Piece, PieceKind, Square};

/// Which moves that decline a promotion are generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NonPromotions {
    /// Every legal one.
    All,
    /// Not those of a pawn, bishop, rook, or lance on the second rank, which lose nothing by
    /// promoting. Declining helps them only to get round the rule against pawn-drop mate.
    Useful,
}

/// The squares from which an unpromoted piece could move again.
#[inline]
pub(super) fn live_squares(color: Color, kind: PieceKind) -> Bitboard {
    match kind {
        PieceKind::Pawn | PieceKind::Lance => !Bitboard::far_ranks(color, 1),
        PieceKind::Knight => !Bitboard::far_ranks(color, 2),
        _ => Bitboard::ALL,
    }
}

impl Position {
    /// Every legal move. Repetition is not considered.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.candidates(NonPromotions::All, |mv| {
            if self.keeps_king_safe(mv) {
                moves.push(mv);
            }
        });
        moves
    }

    /// How many lines of `depth` legal moves there are.
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.legal_moves().len() as u64,
            _ => self.legal_moves().iter().map(|&mv| self.after(mv).perft(depth - 1)).sum(),
        }
    }

    #[inline]
    pub(crate) fn candidates(&self, non_promotions: NonPromotions, mut sink: impl FnMut(Move)) {
        let mut sink = |set: MoveSet| set.for_each(&mut sink);
        if self.in_check() {
            self.evasions(non_promotions, sink);
        } else {
            self.board_moves(
                !self.of(self.side_to_move()),
                Bitboard::ALL,
                non_promotions,
                &mut sink,
            );
            self.drops(!self.occupied(), &mut sink);
        }
    }

    /// The candidates that do not capture, whether the mover is in check or not.
    #[inline]
    pub(crate) fn non_captures(
        &self,
        non_promotions: NonPromotions,
        mut sink: impl FnMut(MoveSet),
    ) {
        let empty = !self.occupied();
        if self.in_check() {
            self.evasions(non_promotions, |set| {
                sink(MoveSet { targets: set.targets & empty, ..set })
            });
        } else {
            self.board_moves(empty, Bitboard::ALL, non_promotions, &mut sink);
            self.drops(empty, &mut sink);
        }
    }

    /// The candidates of a mover who is in check.
    #[inline]
    pub(crate) fn evasions(&self, non_promotions: NonPromotions, mut sink: impl FnMut(MoveSet)) {
        let us = self.side_to_move();
        let (Some(king), Some(checker)) = (self.king(us), self.checkers().first()) else { return };
        let through_king = self.occupied() ^ Bitboard::of(king);
        let swept = attacks::of(self.occupant(checker), checker, through_king);
        self.emit(king, false, attacks::ring(king).without(self.of(us) | swept), &mut sink);
        if !self.checkers().several() {
            let gap = attacks::between(king, checker);
            self.board_moves(gap | self.checkers(), !Bitboard::of(king), non_promotions, &mut sink);
            if gap.any() {
                self.drops(gap, &mut sink);
            }
        }
    }

    /// Moves of the mover's pieces that are on `sources`, to `targets`.
    #[inline]
    pub(crate) fn board_moves(
        &self,
        targets: Bitboard,
        sources: Bitboard,
        non_promotions: NonPromotions,
        sink: &mut impl FnMut(MoveSet),
    ) {
        use PieceKind::*;
        let us = self.side_to_move();
        let (occupied, ours) = (self.occupied(), self.of(us) & sources);
        let zone = Bitboard::far_ranks(us, 3);
        let every = non_promotions == NonPromotions::All;

        let mut emit = |from: Square, reach: Bitboard, promoting: Bitboard, staying: Bitboard| {
            let reach = reach & targets;
            if reach.any() {
                self.emit(from, true, reach & promoting, sink);
                self.emit(from, false, reach & staying, sink);
            }
        };
        let promoting = |from| if zone.has(from) { Bitboard::ALL } else { zone };

        let pawn_stays = if every { live_squares(us, Pawn) } else { !zone };
        for to in (self.all(Movers::Pawn) & ours).advanced(us) & targets {
            let from = Square::at(if us == Color::Black { to.index() + 1 } else { to.index() - 1 });
            emit(from, Bitboard::of(to), zone, pawn_stays);
        }
        let lance_stays = live_squares(us, if every { Lance } else { Knight });
        for from in self.all(Movers::Lance) & ours {
            emit(from, attacks::lance(us, from, occupied), zone, lance_stays);
        }
        for from in self.all(Movers::Knight) & ours {
            emit(from, attacks::steps(us, Knight, from), zone, live_squares(us, Knight));
        }
        for from in self.all(Movers::Silver) & ours {
            emit(from, attacks::steps(us, Silver, from), promoting(from), Bitboard::ALL);
        }
        for from in self.all(Movers::Gold) & ours {
            emit(from, attacks::steps(us, Gold, from), Bitboard::EMPTY, Bitboard::ALL);
        }
        let majors = self.all(Movers::Bishop) | self.all(Movers::Rook);
        for from in majors.without(self.all(Movers::King)) & ours {
            let staying = if every { Bitboard::ALL } else { !promoting(from) };
            emit(from, attacks::of(self.occupant(from), from, occupied), promoting(from), staying);
        }
        for from in self.all(Movers::King) & ours {
            let reach = attacks::of(self.occupant(from), from, occupied);
            emit(from, reach, Bitboard::EMPTY, Bitboard::ALL);
        }
    }

    #[inline(always)]
    fn emit(
        &self,
        from: Square,
        promotes: bool,
        targets: Bitboard,
        sink: &mut impl FnMut(MoveSet),
    ) {
        if targets.any() {
            let lands = self.occupant(from).promoted_if(promotes);
            sink(MoveSet { origin: Origin::Board(from), promotes, lands, targets });
        }
    }

    /// Legal drops on `targets`, which must be empty, and must block the check if there is one.
    #[inline]
    fn drops(&self, targets: Bitboard, sink: &mut impl FnMut(MoveSet)) {
        let us = self.side_to_move();
        for kind in PieceKind::IN_HAND {
            if self.hand(us).has(kind) {
                let (lands, targets) = (Piece::new(us, kind), self.drop_squares(kind, targets));
                sink(MoveSet { origin: Origin::Hand(kind), promotes: false, lands, targets });
            }
        }
    }

    /// Those of the empty `targets` on which the rules let `kind` be dropped.
    #[inline]
    pub(crate) fn drop_squares(&self, kind: PieceKind, targets: Bitboard) -> Bitboard {
        let us = self.side_to_move();
        let squares = targets & live_squares(us, kind);
        if kind != PieceKind::Pawn {
            return squares;
        }
        let squares = squares.without((self.all(Movers::Pawn) & self.of(us)).whole_files());
        match self.king(!us).and_then(|king| (attacks::steps(!us, kind, king) & squares).first()) {
            Some(to) if self.pawn_drop_mates(to) => squares ^ Bitboard::of(to),
            _ => squares,
        }
    }

    /// Whether a pawn dropped on `to`, in front of the enemy king, would mate it.
    fn pawn_drop_mates(&self, to: Square) -> bool {
        self.attackers(self.side_to_move(), to, self.occupied()).any()
            && self.after(Move::drop(PieceKind::Pawn, to)).is_mated()
    }

    /// Whether the mover is in check and has no way out.
    pub fn is_mated(&self) -> bool {
        let mut escapes = false;
        self.evasions(NonPromotions::Useful, |set| {
            set.for_each(|mv| escapes = escapes || self.keeps_king_safe(mv));
        });
        self.in_check() && !escapes
    }
}
