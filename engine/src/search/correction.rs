//! Correction history: how far the evaluation has lately been from the search, in positions that
//! have some part in common with this one.

use super::Parameters;
use super::history::{Context, Counter};
use super::value::{Depth, Value};
use crate::board::Movers;
use crate::{Bitboard, Color, Position};

const KEY_BITS: u32 = 13;
const TABLES: usize = 4;

/// A counter of this many is a correction of 1.
const GRAIN: i32 = 16;

/// Where each table keeps a position.
#[derive(Clone, Copy, Default)]
pub(super) struct Keys([u16; TABLES]);

impl Keys {
    #[inline(always)]
    pub(super) fn new(position: &Position, context: Context) -> Self {
        let (us, all) = (position.side_to_move(), |movers| position.all(movers));
        let majors = all(Movers::Bishop) | all(Movers::Rook);
        let kings = all(Movers::King).without(majors);
        let by_side =
            |pieces: Bitboard| fold(pieces) ^ fold(pieces & position.of(us)).rotate_left(31);
        let hands =
            u64::from(position.hand(us).bits()) << 32 | u64::from(position.hand(!us).bits());
        let keys = [
            by_side(kings | all(Movers::Gold) | all(Movers::Silver)),
            by_side(majors),
            hands ^ fold(kings),
            (context[0].index() << 16 | context[1].index()) as u64,
        ];
        let side = u16::from(us == Color::White) << KEY_BITS;
        Self(keys.map(|key| side | (key.wrapping_mul(SPREAD) >> (64 - KEY_BITS)) as u16))
    }
}

const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
fn fold(squares: Bitboard) -> u64 {
    let mixed =
        (squares.0 as u64 ^ ((squares.0 >> 64) as u64).wrapping_mul(SPREAD)).wrapping_mul(SPREAD);
    mixed ^ mixed >> 29
}

pub(super) struct Corrections(Box<[[Counter; 2 << KEY_BITS]; TABLES]>);

impl Corrections {
    pub(super) fn new() -> Self {
        Self(Box::new([[Counter::default(); _]; _]))
    }

    pub(super) fn clear(&mut self) {
        self.0.as_flattened_mut().fill(Counter::default());
    }

    /// What to add to the evaluation.
    #[inline(always)]
    pub(super) fn get(&self, Keys(keys): Keys, params: &Parameters) -> Value {
        let weights = [
            params.correction_generals,
            params.correction_majors,
            params.correction_hands,
            params.correction_moves,
        ];
        let term = |n: usize| weights[n] * self.0[n][usize::from(keys[n]) % (2 << KEY_BITS)].get();
        (0..TABLES).map(term).sum::<i32>() / (256 * GRAIN)
    }

    /// Learns that a search to `depth` found a value `error` above the corrected evaluation.
    #[inline]
    pub(super) fn add(
        &mut self,
        Keys(keys): Keys,
        error: Value,
        depth: Depth,
        params: &Parameters,
    ) {
        let most = Counter::LIMIT / 4;
        let bonus = (error * depth * params.correction_rate / 32).clamp(-most, most);
        self.0.iter_mut().zip(keys).for_each(|(table, key)| table[usize::from(key)].add(bonus));
    }
}
