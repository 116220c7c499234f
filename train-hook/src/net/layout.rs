//! The rows of the trainer's input layer: the engine's features, any factors, and the biases.
//!
//! A HalfKP feature is so rare that its row would learn next to nothing alone. So its weights are
//! the sum of two rows: its own, and a *factor* that it shares with the same piece on the same
//! square under every other king.

use yonabe_engine::Shape;

/// What the engine's activations are multiplied by.
pub(super) const ACTIVATION: f32 = 127.0;

/// No view uses more rows.
pub(super) const MAX_ACTIVE: usize = 2 * Shape::MAX_ACTIVE + 1;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    features: usize,
    factors: usize,
}

impl Layout {
    pub(super) fn of(shape: Shape) -> Self {
        let features = shape.features();
        Self { features, factors: if shape == Shape::HalfKp256 { features / 81 } else { 0 } }
    }

    pub(super) fn rows(self) -> usize {
        self.bias() + 1
    }

    /// The last row, which is always active.
    pub(super) fn bias(self) -> usize {
        self.features + self.factors
    }

    /// The row that is added to that of `feature`.
    #[inline]
    pub(super) fn factor(self, feature: usize) -> Option<usize> {
        Some(self.features + feature.checked_rem(self.factors)?)
    }

    /// The largest weight that cannot overflow the engine's 16-bit sums.
    pub(super) fn limit(self) -> f32 {
        let rows_a_feature = if self.factors > 0 { 2 } else { 1 };
        i16::MAX as f32 / (rows_a_feature * Shape::MAX_ACTIVE + 2) as f32 / ACTIVATION
    }
}
