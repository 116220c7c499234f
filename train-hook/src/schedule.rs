//! The learning rate through one pass of a candidate's training.

use std::ops::Range;

use crate::data::Pass;
use crate::net::Rates;

/// The share of the pass over which the rate rises.
const WARM_UP: f64 = 0.02;

/// The share of the pass after which the dense layers' 8-bit weights stay as they are, so that
/// the finer weights can make up for their rounding.
const DENSE_END: f64 = 0.9;

/// Threats have few weights and each is in many samples, so they can take steps this many times as
/// large as the rest of a trained net.
const THREAT_PACE: f64 = 8.0;

pub(crate) struct Schedule {
    peak: f64,
    threat_peak: f64,
    pools: Range<usize>,
}

impl Schedule {
    /// For a `pass` of a training, before which the net had an `experience` of so many positions.
    /// The more it knows, the smaller its steps, so that a little new data cannot wreck a strong one.
    pub(crate) fn new(
        learning_rate: f64,
        pass: &Pass,
        experience: u64,
        has_new_threats: bool,
    ) -> Self {
        let known = experience + pass.before;
        let novelty = pass.positions as f64 / (pass.positions + known).max(1) as f64;
        let (peak, most) = (learning_rate * novelty.sqrt(), 2.0 * learning_rate);
        let are_new = has_new_threats && pass.before == 0;
        let threat_peak = if are_new { most } else { most.min(THREAT_PACE * peak) };
        Self { peak, threat_peak, pools: pass.pools.clone() }
    }

    /// The rates after this `share` of the `pool`. They fall in a straight line, and end at 0
    /// however the pools vary in size.
    pub(crate) fn rates(&self, pool: usize, share: f64) -> Rates {
        let done = ((pool - self.pools.start) as f64 + share) / self.pools.len() as f64;
        let rate = |peak: f64, end| (peak * (done / WARM_UP).min(1.0 - done / end).max(0.0)) as f32;
        Rates {
            fine: rate(self.peak, 1.0),
            coarse: rate(self.peak, DENSE_END),
            threats: rate(self.threat_peak, DENSE_END),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_last_pass_rises_and_falls_again_with_smaller_steps() {
        let peak_and_end = |pools: Range<usize>, before, positions| {
            let schedule =
                Schedule::new(0.002, &Pass { pools: pools.clone(), before, positions }, 0, true);
            let peak = schedule.rates(pools.start, WARM_UP * pools.len() as f64);
            let end = schedule.rates(pools.end - 1, 1.0);
            [peak.fine, peak.threats, end.fine, end.threats].map(|rate| (rate * 1e4).round())
        };
        assert_eq!(peak_and_end(0..9, 0, 990), [20.0, 39.0, 0.0, 0.0]);
        assert_eq!(peak_and_end(9..10, 990, 10), [2.0, 16.0, 0.0, 0.0]);
    }
}
