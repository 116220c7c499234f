//! The most likely distribution of pair scores under a hypothesis.
//!
//! The mathematics is Michel Van den Bergh's, as used by Fishtest's generalized SPRT. Among the
//! distributions under which some `g` has mean zero, the likeliest is `pᵢ = qᵢ / (1 + θgᵢ)`, where
//! `q` is what was observed and `θ` is the one value that makes that mean zero.

use std::array;

/// A value for each of the five pair scores.
type Bins = [f64; 5];

/// A pair's score, as a share of the two points at stake.
const SCORES: Bins = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The count given to an empty bin, so that a hypothesis may put weight on what was never seen.
const TRACE: f64 = 1e-3;

/// A distribution of pair scores.
#[derive(Clone, Copy, Debug)]
pub(super) struct Distribution(Bins);

impl Distribution {
    /// The shares of `counts`, which must not all be zero.
    pub fn of(counts: Bins) -> Self {
        let total: f64 = counts.iter().sum();
        Self(counts.map(|count| count / total))
    }

    /// The shares of `counts`, with no bin quite empty.
    pub fn observed(counts: [u32; 5]) -> Self {
        Self::of(counts.map(|count| f64::from(count).max(TRACE)))
    }

    pub fn mean(&self) -> f64 {
        self.expect(SCORES)
    }

    pub fn deviation(&self) -> f64 {
        let mean = self.mean();
        self.expect(SCORES.map(|score| (score - mean) * (score - mean))).sqrt()
    }

    /// The log-likelihood ratio per pair of `one` to `other`, when `self` was observed.
    pub fn log_ratio(&self, one: &Self, other: &Self) -> f64 {
        self.expect(array::from_fn(|i| (one.0[i] / other.0[i]).ln()))
    }

    /// The likeliest distribution with this mean, when `self` was observed.
    pub fn with_mean(&self, mean: f64) -> Self {
        self.with_zero_mean_of(SCORES.map(|score| score - mean))
    }

    /// The likeliest distribution whose mean is `t` deviations above ½, when `self` was observed.
    ///
    /// That condition is not linear, so it is linearised at a guess until the guess stops moving.
    /// The first guess has only double wins and double losses, which can meet any `t`.
    pub fn with_t_value(&self, t: f64) -> Self {
        let wins = 0.5 + 0.5 * t / t.hypot(1.0);
        let mut guess = Self([1.0 - wins, 0.0, 0.0, 0.0, wins]);
        for _ in 0..200 {
            let (mean, deviation) = (guess.mean(), guess.deviation());
            let next = self.with_zero_mean_of(SCORES.map(|score| {
                let z = (score - mean) / deviation;
                score - 0.5 - t * deviation * (1.0 + z * z) / 2.0
            }));
            let settled = (0..5).all(|i| (next.0[i] - guess.0[i]).abs() < 1e-8);
            guess = next;
            if settled {
                break;
            }
        }
        guess
    }

    fn expect(&self, values: Bins) -> f64 {
        (0..5).map(|i| self.0[i] * values[i]).sum()
    }

    /// `g` must take both signs.
    fn with_zero_mean_of(&self, g: Bins) -> Self {
        // The mean falls from +∞ to −∞ between the poles: Newton's method, kept inside a bracket.
        let mut low = -1.0 / g.into_iter().fold(f64::MIN, f64::max);
        let mut high = -1.0 / g.into_iter().fold(f64::MAX, f64::min);
        let mut theta = 0.0;
        for _ in 0..200 {
            let terms = g.map(|g| g / (1.0 + theta * g));
            let mean = self.expect(terms);
            if mean.abs() < 1e-12 {
                break;
            }
            (low, high) = if mean > 0.0 { (theta, high) } else { (low, theta) };
            let newton = theta + mean / self.expect(terms.map(|term| term * term));
            theta = if low < newton && newton < high { newton } else { low.midpoint(high) };
        }
        Self::of(array::from_fn(|i| self.0[i] / (1.0 + theta * g[i])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fits_meet_their_condition_whatever_bins_are_empty() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let most = 10u32.pow(rng.u32(0..6));
            let counts = array::from_fn(|_| if rng.bool() { 0 } else { rng.u32(0..=most) });
            let observed = Distribution::observed(counts);

            let mean = 0.05 + 0.9 * rng.f64();
            assert!((observed.with_mean(mean).mean() - mean).abs() < 1e-6, "{counts:?} {mean}");

            let t = 4.2 * (rng.f64() - 0.5);
            let fit = observed.with_t_value(t);
            let found = (fit.mean() - 0.5) / fit.deviation();
            assert!((found - t).abs() < 1e-4, "{counts:?}: wanted {t}, found {found}");
        }
    }
}
