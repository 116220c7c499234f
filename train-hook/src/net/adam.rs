//! AdamW.

use super::tile::{Line, SIDE};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.01;

/// Keeps the averages of a weight that gets no gradient clear of denormals, which are slow.
const FLOOR: f32 = 1e-18;

/// The running averages for a line of weights.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    mean: Line,
    square: Line,
}

/// One step of the optimiser, for weights of one kind.
#[derive(Clone, Copy)]
pub(super) struct Step {
    size: f32,
    shrink: f32,
    limit: f32,
}

impl Step {
    /// The `count`th step, from 1, for weights that have to stay within ±`limit`.
    pub(super) fn new(rate: f32, count: i32, limit: f32) -> Self {
        let unbias = (1.0 - VARIANCE_DECAY.powi(count)).sqrt() / (1.0 - MOMENTUM_DECAY.powi(count));
        Self { size: rate * unbias, shrink: 1.0 - rate * WEIGHT_DECAY, limit }
    }

    /// `gradient` is summed over a batch.
    #[inline(always)]
    pub(super) fn apply(self, weights: &mut Line, moments: &mut Moments, gradient: &Line) {
        for n in 0..SIDE {
            let (slope, mean, square) =
                (gradient.0[n], &mut moments.mean.0[n], &mut moments.square.0[n]);
            *mean = MOMENTUM_DECAY * *mean + (1.0 - MOMENTUM_DECAY) * slope + FLOOR;
            *square = VARIANCE_DECAY * *square + (1.0 - VARIANCE_DECAY) * slope * slope + FLOOR;
            let weight = weights.0[n] * self.shrink - self.size * *mean / (square.sqrt() + 1e-6);
            let weight = if weight > self.limit { self.limit } else { weight };
            weights.0[n] = if weight < -self.limit { -self.limit } else { weight };
        }
    }
}
