//! Who attacks each square, as one small number. It stands in for static exchange evaluation, for
//! all of a node's moves at once.

use crate::board::{AttackMap, Coverage, MoveSet};
use crate::types::{Lanes, Origin};
use crate::{Bitboard, PieceKind};

/// Each bit of a byte, spread into a byte of its own.
static SPREAD: [u64; 256] = {
    let (mut table, mut n) = ([0; 256], 0);
    while n < 256 * 8 {
        let (byte, bit) = (n / 8, n % 8);
        table[byte] |= (byte as u64 >> bit & 1) << (8 * bit);
        n += 1;
    }
    table
};

/// The mover's view of the fight for the board.
pub(crate) struct Control<'a> {
    ours: &'a Coverage,
    theirs: &'a Coverage,
}

impl<'a> Control<'a> {
    /// The opponent's cheapest attacker (6), whether it has two (2), how many the mover has (3),
    /// and whether either side has a slider among them (2 × 2).
    pub(super) const CODES: usize = 144;

    #[inline(always)]
    pub(crate) fn new(map: &'a AttackMap) -> Self {
        Self { ours: map.ours(), theirs: map.theirs() }
    }

    /// The squares that the opponent attacks.
    #[inline(always)]
    pub(super) fn attacked(&self) -> Bitboard {
        self.theirs.once.bits()
    }

    /// Where the piece of `set` would be attacked by a cheaper one, or attacked and not defended.
    /// A pawn is too cheap to count.
    #[inline(always)]
    pub(crate) fn sacrifices(&self, set: &MoveSet) -> Bitboard {
        let by_cheaper = match set.lands.kind().unpromoted() {
            PieceKind::Pawn => return Bitboard::EMPTY,
            PieceKind::Lance | PieceKind::Knight => self.theirs.by_cheap[0],
            PieceKind::Silver | PieceKind::Gold => self.theirs.by_cheap[1],
            PieceKind::King => self.theirs.once,
            _ => self.theirs.by_cheap[2],
        };
        // A piece that moves on the board counts among the square's attackers, and may have a
        // slider behind it.
        let defended = match set.origin {
            Origin::Hand(_) => self.ours.once,
            Origin::Board(from) if self.ours.by_slider().bits().has(from) => Bitboard::ALL.lanes(),
            Origin::Board(_) => self.ours.twice,
        };
        (by_cheaper | self.theirs.once.without(defended)).bits()
    }

    /// 0 for the code of a square that the opponent does not attack, 1 if it alone does, else 2.
    #[inline(always)]
    pub(super) fn contest(code: u8) -> u8 {
        u8::from(!code.is_multiple_of(6)) << u8::from(code % 36 >= 12)
    }

    /// The code of each square, and some padding.
    #[inline(always)]
    pub(super) fn codes(&self) -> [u8; 88] {
        let Self { ours, theirs } = self;
        let mut words = [0u64; 11];
        let mut add = |squares: Lanes, weight: u64| {
            for (word, byte) in words.iter_mut().zip(squares.bits().0.to_le_bytes()) {
                *word += SPREAD[usize::from(byte)] * weight;
            }
        };
        theirs.by_cheap.into_iter().for_each(|squares| add(squares, 1));
        add(theirs.once, 1);
        add(theirs.twice, 6);
        add(ours.once, 12);
        add(ours.twice, 12);
        add(theirs.by_slider(), 36);
        add(ours.by_slider(), 72);
        bytemuck::must_cast(words.map(u64::to_le))
    }
}
