//! Random numbers for position keys.

use crate::{Piece, Square};

/// Present in the key when White is to move.
pub(super) const WHITE_TO_MOVE: u64 = random(0);

static PIECES: [[u64; 81]; Piece::SLOTS] = {
    let mut table = [[0; 81]; Piece::SLOTS];
    let mut n = 0;
    while n < 81 * Piece::SLOTS {
        table[n / 81][n % 81] = random(n as u64 + 1);
        n += 1;
    }
    table
};

#[inline]
pub(super) fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece.index()][square.index()]
}

/// A bijection, so that two positions with one board never share a key.
#[inline]
pub(super) const fn hands(black: u32, white: u32) -> u64 {
    let spread = (black as u64 | (white as u64) << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ spread >> 32
}

/// The `n`th output of SplitMix64.
pub(crate) const fn random(n: u64) -> u64 {
    let x = n.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
