//! AdamW.

pub(super) const MOMENTUM_DECAY: f32 = 0.9;
pub(super) const VARIANCE_DECAY: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.01;

pub(super) const EPSILON: f32 = 1e-6;

/// Keeps the averages of a weight that gets no gradient clear of denormals, which are slow.
pub(super) const FLOOR: f32 = 1e-18;

/// The running averages of each weight's gradient and of its square, in a model's order.
#[derive(Clone, PartialEq)]
pub(crate) struct Moments {
    pub(crate) steps: u32,
    pub(crate) mean: Vec<f32>,
    pub(crate) square: Vec<f32>,
}

impl Moments {
    pub(crate) fn zeroed(len: usize) -> Self {
        Self { steps: 0, mean: vec![0.0; len], square: vec![0.0; len] }
    }
}

/// One step of the optimiser, for weights of one kind.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) size: f32,
    pub(super) shrink: f32,
    pub(super) limit: f32,
}

impl Step {
    /// The `count`th step, from 1, for weights that have to stay within ±`limit`.
    pub(super) fn new(rate: f32, count: u32, limit: f32) -> Self {
        let filled = |decay: f32| 1.0 - decay.powf(count as f32);
        let unbias = filled(VARIANCE_DECAY).sqrt() / filled(MOMENTUM_DECAY);
        Self { size: rate * unbias, shrink: 1.0 - rate * WEIGHT_DECAY, limit }
    }

    /// `slope` is summed over a batch.
    #[inline(always)]
    pub(super) fn apply(self, weight: &mut f32, mean: &mut f32, square: &mut f32, slope: f32) {
        *mean = MOMENTUM_DECAY * *mean + (1.0 - MOMENTUM_DECAY) * slope + FLOOR;
        *square = VARIANCE_DECAY * *square + (1.0 - VARIANCE_DECAY) * slope * slope + FLOOR;
        let moved = *weight * self.shrink - self.size * *mean / (square.sqrt() + EPSILON);
        let moved = if moved > self.limit { self.limit } else { moved };
        *weight = if moved < -self.limit { -self.limit } else { moved };
    }
}
