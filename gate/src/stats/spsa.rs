//! Simultaneous perturbation stochastic approximation, for tuning many numbers by games.
//!
//! Each trial nudges every number up or down at random, and plays the result against its opposite.
//! All of them then move a little toward the winner. A number that matters drifts to where it
//! should be, and one that does not wanders by less than half a nudge in all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use yonabe_stage::Seed;

/// The last nudges are this share of each number's range. The first are a little larger.
const NUDGE: f64 = 0.1;
const NUDGE_DECAY: f64 = 0.101;
/// Steps fall off by this power, from a tenth of the way on.
const STEP_DECAY: f64 = 0.602;
/// The last steps are this many nudges for each game won, over the root of the number of pairs.
const STEP: f64 = 0.25;

/// One number that is being tuned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tunable {
    /// Its value so far.
    pub value: f64,
    /// Its least and greatest.
    pub range: [i32; 2],
}

/// A tuning, and how far it has got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spsa {
    /// The numbers, by name.
    pub tunables: BTreeMap<String, Tunable>,
    /// The pairs of games that have been played.
    pub played: u32,
    /// Those that are planned in all.
    pub planned: u32,
    /// The source of all chance.
    pub seed: Seed,
}

/// Two opposite sets of values, to be played against each other.
pub struct Trial {
    /// The values of each side.
    pub sides: [BTreeMap<String, i32>; 2],
    /// How far each number moves for a game that the first side is ahead by.
    steps: Vec<f64>,
}

impl Spsa {
    /// The trial that begins with pair number `pair`.
    pub fn trial(&self, pair: u32) -> Trial {
        let (mut rng, planned) =
            (self.seed.derive("trial", pair.into()).rng(), f64::from(self.planned));
        let done = f64::from(pair + 1) / planned;
        let nudge = NUDGE / done.max(0.01).powf(NUDGE_DECAY);
        let step = NUDGE * STEP / planned.sqrt() * (1.1 / (0.1 + done)).powf(STEP_DECAY);
        let mut trial = Trial { sides: Default::default(), steps: Vec::new() };
        for (name, &Tunable { value, range: [least, most] }) in &self.tunables {
            let span = f64::from(most - least) * if rng.bool() { 1.0 } else { -1.0 };
            for (side, sign) in trial.sides.iter_mut().zip([1.0, -1.0]) {
                // Rounding at random lets a fraction tell, even in a small range.
                let nudged = (value + sign * nudge * span + rng.f64()).floor() as i32;
                side.insert(name.clone(), nudged.clamp(least, most));
            }
            trial.steps.push(step * span);
        }
        trial
    }

    /// Takes in a `trial` of so many `pairs`, in which the first side won `lead` more games.
    pub fn learn(&mut self, trial: &Trial, pairs: u32, lead: i32) {
        for (Tunable { value, range }, step) in self.tunables.values_mut().zip(&trial.steps) {
            *value = (*value + step * f64::from(lead)).clamp(range[0].into(), range[1].into());
        }
        self.played += pairs;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_matters_finds_its_best_and_the_others_stay_near_theirs() {
        let start = Tunable { value: 300.0, range: [0, 1000] };
        let tunables = ["a", "b", "c", "matters"].map(|name| (name.into(), start)).into();
        let (mut spsa, mut rng) =
            (Spsa { tunables, played: 0, planned: 20_000, seed: Seed(1) }, Seed(2).rng());
        // It begins 40 Elo below its best.
        let elo = |side: &BTreeMap<String, i32>| {
            -(f64::from(side["matters"] - 500) / 200.0).powi(2) * 40.0
        };
        while spsa.played < spsa.planned {
            let trial = spsa.trial(spsa.played);
            let chance =
                1.0 / (1.0 + 10_f64.powf((elo(&trial.sides[1]) - elo(&trial.sides[0])) / 400.0));
            spsa.learn(&trial, 1, (0..2).map(|_| if rng.f64() < chance { 1 } else { -1 }).sum());
        }
        let values: Vec<_> = spsa.tunables.values().map(|it| it.value).collect();
        assert!((values[3] - 500.0).abs() < 40.0, "{values:?}");
        assert!(values[..3].iter().all(|value| (value - 300.0).abs() < 150.0), "{values:?}");
    }
}
