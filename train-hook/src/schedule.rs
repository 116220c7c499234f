//! The learning rate through one candidate's training.

use crate::checkpoint::TrainingState;
use crate::net::Rates;

/// The share of the training over which the rate rises.
const WARM_UP: f64 = 0.02;

/// The share of the training after which the dense layers' 8-bit weights stay as they are, so that
/// the finer weights can make up for their rounding.
const DENSE_END: f64 = 0.9;

/// Threats have few weights and each is in many samples, so they can take steps this many times as
/// large as the rest of a trained net.
const THREAT_PACE: f64 = 8.0;

pub(crate) struct Schedule {
    peak: f64,
    threat_peak: f64,
}

impl Schedule {
    /// For `positions` more, in the training that `state` is of. The more a net knows already, the
    /// smaller its steps, so that a little new data cannot wreck a strong one.
    pub(crate) fn new(learning_rate: f64, positions: u64, state: &TrainingState) -> Self {
        let novelty = positions as f64 / (positions + state.experience).max(1) as f64;
        let (peak, most) = (learning_rate * novelty.sqrt(), 2.0 * learning_rate);
        let threat_peak = if state.has_new_threats { most } else { most.min(THREAT_PACE * peak) };
        Self { peak, threat_peak }
    }

    /// The rates when the share `done` of the training is over. They fall in a straight line to 0.
    pub(crate) fn rates(&self, done: f64) -> Rates {
        let rate = |peak: f64, end| (peak * (done / WARM_UP).min(1.0 - done / end).max(0.0)) as f32;
        Rates {
            fine: rate(self.peak, 1.0),
            coarse: rate(self.peak, DENSE_END),
            threats: rate(self.threat_peak, DENSE_END),
        }
    }
}
