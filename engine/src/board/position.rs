//! The position, and making a move on it.

use super::{attacks, zobrist};
use crate::types::Origin;
use crate::{Bitboard, Color, Hand, Move, Piece, PieceKind, Square};

/// Pieces grouped by how they move. A horse is in `Bishop` and `King`, a dragon in `Rook` and
/// `King`, and a promoted minor piece in `Gold`.
#[derive(Clone, Copy)]
pub(crate) enum Movers {
    Pawn,
    Lance,
    Knight,
    Silver,
    Bishop,
    Rook,
    Gold,
    King,
}

/// A board, both hands and the side to move. It is always a possible position, though pieces, and
/// even kings, may be missing. Its text is SFEN.
///
/// It has no history: making a move gives a new value, and [`Game`](crate::Game) knows repetition.
///
/// ```
/// use yonabe_engine::Position;
/// let position = Position::start().after("7g7f".parse()?);
/// assert_eq!(position.legal_moves().len(), 30);
/// assert!(position.to_string().ends_with("/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL w - 2"));
/// # Ok::<(), yonabe_engine::ParseMoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    movers: [Bitboard; 8],
    colors: [Bitboard; 2],
    /// The pieces that give check.
    checkers: Bitboard,
    /// The pieces of either side that alone stand between the mover's king and an enemy slider.
    king_blockers: Bitboard,
    /// Covers the board and the side to move, but not the hands.
    board_key: u64,
    hands: [Hand; 2],
    board: [Option<Piece>; 81],
    kings: [Option<Square>; 2],
    side: Color,
    ply: u16,
}

impl Position {
    /// Whose turn it is.
    #[inline]
    pub const fn side_to_move(&self) -> Color {
        self.side
    }

    /// The number of the move about to be played, as in SFEN: 1 at the start.
    #[inline]
    pub const fn ply(&self) -> u16 {
        self.ply
    }

    /// The same position with another move number.
    pub const fn with_ply(mut self, ply: u16) -> Self {
        self.ply = ply;
        self
    }

    /// A hash of the board, the hands and the side to move.
    #[inline]
    pub const fn key(&self) -> u64 {
        self.board_key ^ zobrist::hands(self.hands[0].bits(), self.hands[1].bits())
    }

    /// What stands on `square`.
    #[inline]
    pub const fn piece_on(&self, square: Square) -> Option<Piece> {
        self.board[square.index()]
    }

    /// Every piece on the board, kings included, in order of square.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        self.occupied().into_iter().map(|square| (square, self.occupant(square)))
    }

    /// What `color` holds.
    #[inline]
    pub const fn hand(&self, color: Color) -> Hand {
        self.hands[color.index()]
    }

    /// Where `color`'s king is. The attacker in a mate problem often has none.
    #[inline]
    pub const fn king(&self, color: Color) -> Option<Square> {
        self.kings[color.index()]
    }

    /// Whether the side to move is in check.
    #[inline]
    pub const fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// Whether `mv` takes a piece.
    #[inline]
    pub const fn is_capture(&self, mv: Move) -> bool {
        self.piece_on(mv.to()).is_some()
    }

    /// The position after `mv`, which must be legal.
    #[inline]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.play(mv);
        next
    }

    #[inline]
    pub(crate) const fn board_key(&self) -> u64 {
        self.board_key
    }

    #[inline]
    pub(crate) const fn checkers(&self) -> Bitboard {
        self.checkers
    }

    #[inline]
    pub(crate) const fn king_blockers(&self) -> Bitboard {
        self.king_blockers
    }

    #[inline]
    pub(crate) const fn of(&self, color: Color) -> Bitboard {
        self.colors[color.index()]
    }

    #[inline]
    pub(crate) const fn all(&self, movers: Movers) -> Bitboard {
        self.movers[movers as usize]
    }

    #[inline]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    /// The squares within two steps of `color`'s king.
    #[inline]
    pub(crate) fn near_king(&self, color: Color) -> Bitboard {
        self.king(color).map_or(Bitboard::EMPTY, attacks::vicinity)
    }

    /// The piece on a square that is known to have one.
    #[inline]
    pub(crate) const fn occupant(&self, square: Square) -> Piece {
        self.piece_on(square).expect("the square is occupied")
    }

    /// The piece that `mv` leaves on its destination.
    #[inline]
    pub(crate) fn lands(&self, mv: Move) -> Piece {
        match mv.origin() {
            Origin::Hand(kind) => Piece::new(self.side, kind),
            Origin::Board(from) => self.occupant(from).promoted_if(mv.is_promotion()),
        }
    }

    /// `color`'s pieces that attack `square`, if sliders are blocked by `occupied`.
    #[inline]
    pub(crate) fn attackers(&self, color: Color, square: Square, occupied: Bitboard) -> Bitboard {
        let straight =
            self.all(Movers::Rook) | self.all(Movers::Lance) & attacks::ahead(!color, square);
        let sliders = attacks::rook(square, occupied) & straight
            | attacks::bishop(square, occupied) & self.all(Movers::Bishop);
        (sliders | self.step_attackers(color, square)) & self.of(color)
    }

    /// Pieces of either side that would attack `square` by a single step if they were `color`'s.
    #[inline]
    fn step_attackers(&self, color: Color, square: Square) -> Bitboard {
        let reach = |kind| attacks::steps(!color, kind, square);
        reach(PieceKind::Pawn) & self.all(Movers::Pawn)
            | reach(PieceKind::Knight) & self.all(Movers::Knight)
            | reach(PieceKind::Silver) & self.all(Movers::Silver)
            | reach(PieceKind::Gold) & self.all(Movers::Gold)
            | attacks::ring(square) & self.all(Movers::King)
    }

    /// `color`'s sliders that attack `square`, and the pieces that alone block the others.
    #[inline]
    pub(crate) fn sliders_toward(&self, color: Color, square: Square) -> (Bitboard, Bitboard) {
        let aimed = attacks::straight(square) & self.all(Movers::Rook)
            | attacks::slanted(square) & self.all(Movers::Bishop)
            | attacks::ahead(!color, square) & self.all(Movers::Lance);
        let (mut open, mut king_blockers) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for slider in aimed & self.of(color) {
            let blockers = attacks::between(slider, square) & self.occupied();
            if blockers.is_empty() {
                open |= Bitboard::of(slider);
            } else if !blockers.several() {
                king_blockers |= blockers;
            }
        }
        (open, king_blockers)
    }

    /// Makes `mv`, which must be legal, in place.
    #[inline]
    pub(crate) fn play(&mut self, mv: Move) {
        let (us, to, piece) = (self.side, mv.to(), self.lands(mv));
        match mv.origin() {
            Origin::Hand(kind) => self.hands[us.index()] = self.hand(us).minus_one(kind),
            Origin::Board(from) => {
                self.toggle(self.occupant(from), from);
                self.board[from.index()] = None;
                if let Some(captured) = self.piece_on(to) {
                    self.toggle(captured, to);
                    self.hold(us, captured.kind().unpromoted(), 1);
                }
            }
        }
        self.put(piece, to);
        self.pass();
    }

    /// Gives the turn to the other side, as a null move does. The mover must not be in check.
    #[inline]
    pub(crate) fn pass(&mut self) {
        self.side = !self.side;
        self.board_key ^= zobrist::WHITE_TO_MOVE;
        self.ply = self.ply.saturating_add(1);
        self.find_checks();
    }

    #[inline]
    pub(super) fn find_checks(&mut self) {
        let them = !self.side;
        (self.checkers, self.king_blockers) = match self.king(self.side) {
            Some(king) => {
                let (sliders, king_blockers) = self.sliders_toward(them, king);
                (sliders | self.step_attackers(them, king) & self.of(them), king_blockers)
            }
            None => (Bitboard::EMPTY, Bitboard::EMPTY),
        };
    }

    pub(super) const fn empty(side: Color) -> Self {
        Self {
            movers: [Bitboard::EMPTY; 8],
            colors: [Bitboard::EMPTY; 2],
            checkers: Bitboard::EMPTY,
            king_blockers: Bitboard::EMPTY,
            board_key: if matches!(side, Color::White) { zobrist::WHITE_TO_MOVE } else { 0 },
            hands: [Hand::EMPTY; 2],
            board: [None; 81],
            kings: [None; 2],
            side,
            ply: 1,
        }
    }

    #[inline]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.board[square.index()] = Some(piece);
        if piece.kind() == PieceKind::King {
            self.kings[piece.color().index()] = Some(square);
        }
    }

    #[inline]
    pub(super) fn hold(&mut self, color: Color, kind: PieceKind, count: u32) {
        self.hands[color.index()] = self.hand(color).plus(kind, count);
    }

    /// Takes away `piece`, which is on `square` or else in its owner's hand.
    pub(super) fn lift(&mut self, piece: Piece, square: Option<Square>) {
        if let Some(square) = square {
            self.toggle(piece, square);
            self.board[square.index()] = None;
        } else {
            self.hands[piece.color().index()] = self.hand(piece.color()).minus_one(piece.kind());
        }
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, square: Square) {
        use Movers::*;
        const GROUP: [Movers; PieceKind::COUNT] = [
            Pawn, Lance, Knight, Silver, Bishop, Rook, Gold, King, Gold, Gold, Gold, Gold, Bishop,
            Rook,
        ];
        let (bit, kind) = (Bitboard::of(square), piece.kind());
        self.movers[GROUP[kind.index()] as usize] ^= bit;
        self.movers[King as usize] ^= if kind >= PieceKind::Horse { bit } else { Bitboard::EMPTY };
        self.colors[piece.color().index()] ^= bit;
        self.board_key ^= zobrist::piece(piece, square);
    }
}
