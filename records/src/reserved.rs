//! The positions that are set aside for matches, so that no net is trained on a match's opening.

use yonabe_engine::Position;

/// One position in 2⁵ is reserved: few to lose from training, yet about one among the successors
/// of any opening position.
const RESERVED_BITS: u32 = 5;

/// Identifies a position together with its left-right mirror image, which training does not
/// tell apart from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymmetricKey(u64);

impl SymmetricKey {
    /// The key of `position`.
    pub fn of(position: &Position) -> Self {
        Self(position.key().min(position.mirrored().key()))
    }

    /// See [`is_reserved`].
    pub fn is_reserved(self) -> bool {
        // The smaller of two keys leans towards leading zeros; multiplying spreads it evenly.
        self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).leading_zeros() >= RESERVED_BITS
    }
}

/// Whether `position` is one of the 1 in 32 that are reserved for matches. Its mirror image gets
/// the same answer.
///
/// Openings made for matches end on a reserved position. Self-play never starts from one and
/// never records one.
pub fn is_reserved(position: &Position) -> bool {
    SymmetricKey::of(position).is_reserved()
}
