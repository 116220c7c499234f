use std::time::Duration;

use super::pentanomial::Pentanomial;
use super::sprt::{Model, Sprt};

/// A gain suits a rung that looks for at most this share of it. The next gain will be smaller, and
/// a test that stops on a good run overstates this one.
const NEXT_GAIN: f64 = 0.5;

/// The last rung is for runs of this much processor time, in which a candidate costs far more than
/// its test, and a doubling of the data gains only a few Elo.
const LONG_RUN: Duration = Duration::from_secs(3 * 3600);

/// One of the gate's default tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    /// The test.
    pub sprt: Sprt,
    /// A candidate that is undecided after this many games is not promoted.
    pub max_games: u32,
}

impl Rung {
    /// From wide to tight. Beta grows as games get dear: a gain that is missed stays in the
    /// trainer's checkpoint and is offered again, while a false promotion reaches the site. On
    /// the last rung, the next offer is what is dear.
    pub const LADDER: [Self; 6] = [
        Self::new(100.0, 0.07, 240),
        Self::new(60.0, 0.10, 600),
        Self::new(40.0, 0.15, 1_100),
        Self::new(25.0, 0.20, 2_400),
        Self::new(15.0, 0.25, 5_400),
        Self::new(10.0, 0.10, 14_000),
    ];

    const fn new(elo1: f64, beta: f64, max_games: u32) -> Self {
        let sprt = Sprt { elo0: 0.0, elo1, model: Model::Normalized, alpha: 0.04, beta };
        Self { sprt, max_games }
    }

    /// The rung for the next gate, given the pairs of the run's earlier gates, oldest first, and
    /// its time so far, summed over threads.
    ///
    /// A gain too small to suit its rung moves one rung down. A gain that surely suits a wider
    /// rung moves up to it. A clear loss moves nothing: it tells of bad training, not of small gains.
    pub fn after(history: impl IntoIterator<Item = Pentanomial>, spent: Duration) -> Self {
        let tightest = Self::LADDER.len() - if spent < LONG_RUN { 2 } else { 1 };
        let telling = history.into_iter().filter(|gate| gate.pairs() > 0 && !gate.is_clear_loss());
        let step = telling.fold(0, |step, gate| {
            let suits = |step: usize, gain: f64| NEXT_GAIN * gain >= Self::LADDER[step].sprt.elo1;
            let gain = gate.elo();
            if suits(step, gain.value) {
                (0..step).find(|&wider| suits(wider, gain.value - gain.error)).unwrap_or(step)
            } else {
                (step + 1).min(tightest)
            }
        });
        Self::LADDER[step]
    }
}
