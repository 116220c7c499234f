//! The learning rate through one candidate's training.

use crate::net::Rates;

/// The share of the training over which the rate rises.
const WARM_UP: f64 = 0.02;

/// The share of the training after which the dense layers' 8-bit weights stay as they are, so that
/// the finer weights can make up for their rounding.
const DENSE_END: f64 = 0.9;

pub(crate) struct Schedule {
    peak: f64,
}

impl Schedule {
    /// For `positions` more, on a net that has been trained on `experience` already. The more a net
    /// knows, the smaller its steps, so that a little new data cannot wreck a strong one.
    pub(crate) fn new(learning_rate: f64, positions: u64, experience: u64) -> Self {
        let novelty = positions as f64 / (positions + experience).max(1) as f64;
        Self { peak: learning_rate * novelty.sqrt() }
    }

    /// The rates when the share `done` of the training is over. They fall in a straight line to 0.
    pub(crate) fn rates(&self, done: f64) -> Rates {
        let until = |end: f64| (self.peak * (done / WARM_UP).min(1.0 - done / end).max(0.0)) as f32;
        Rates { fine: until(1.0), coarse: until(DENSE_END) }
    }
}
