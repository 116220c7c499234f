//! How many games a generation plays.
//!
//! A net gains about as much from each doubling of its data, so a generation has to be a fair share
//! of all that came before if its gain is to show at the gate. Teachers' speeds differ a
//! thousandfold, so generations are sized in time, by the pace of the last.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::config::Lengths;

/// Games for each thread in the first generation, whose pace nobody knows.
const FIRST_GAMES: f64 = 100.0;
/// A generation learns for this share of the time that all before it did.
const GROWTH: f64 = 0.8;
const SHORTEST_SECONDS: f64 = 60.0;
/// A unit takes one thread about this long through all stages, and has no more games than this.
const UNIT_SECONDS: f64 = 40.0;
const MAX_UNIT_GAMES: f64 = 100.0;

/// What the run's past says about its speed, in seconds on the clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// All self-play, relabelling and training so far.
    pub(super) learnt_for: f64,
    /// The same for one game of the last generation.
    pub(super) per_game: f64,
    /// The last generation's gate.
    pub(super) gate: f64,
}

/// A generation's self-play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Size {
    games: u32,
    pub(super) units: u32,
}

impl Size {
    pub(super) fn next(
        lengths: &Lengths,
        pace: Option<Pace>,
        time_left: Option<Duration>,
        threads: NonZeroUsize,
    ) -> Self {
        let threads = threads.get() as f64;
        let games = match (lengths.games, pace) {
            (Some(games), _) => f64::from(games),
            (None, None) => FIRST_GAMES * threads,
            (None, Some(pace)) => {
                let seconds = learning_time(pace, f64::from(lengths.max_minutes) * 60.0, time_left);
                (seconds / pace.per_game.max(1e-4)).max(2.0 * threads)
            }
        };
        let unit_games = pace.map_or(50.0, |pace| UNIT_SECONDS / (pace.per_game * threads));
        // Whole rounds of units, so that no thread waits for the last.
        let rounds = (games / unit_games.clamp(1.0, MAX_UNIT_GAMES) / threads).ceil();
        Self { games: games as u32, units: (rounds * threads).min(games) as u32 }
    }

    pub(super) fn games(self) -> u32 {
        self.games
    }

    /// The games of unit number `unit`.
    pub(super) fn games_in(self, unit: u32) -> u32 {
        self.games / self.units + u32::from(unit < self.games % self.units)
    }
}

fn learning_time(pace: Pace, longest: f64, time_left: Option<Duration>) -> f64 {
    let usual = (GROWTH * pace.learnt_for).clamp(SHORTEST_SECONDS, longest);
    let Some(left) = time_left.map(|left| left.as_secs_f64()) else { return usual };
    // The next gate may be tighter and so longer, and the pace is only an estimate.
    let available = (0.85 * left - 1.5 * pace.gate).max(0.5 * left);
    // Better one long last generation than a stub after it.
    if available < 2.0 * usual { available } else { usual }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THREADS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

    fn seconds(learnt_for: f64, time_left: Option<u64>) -> f64 {
        let pace = Pace { learnt_for, per_game: 0.1, gate: 100.0 };
        let size = Size::next(
            &Lengths::default(),
            Some(pace),
            time_left.map(Duration::from_secs),
            THREADS,
        );
        f64::from(size.games()) * pace.per_game
    }

    #[test]
    fn generations_grow_with_the_run_up_to_a_limit() {
        let lengths = [10.0, 1000.0, 1e6].map(|learnt_for| seconds(learnt_for, None).round());
        assert_eq!(lengths, [60.0, 800.0, 2700.0]);
    }

    #[test]
    fn the_last_generation_leaves_time_for_its_gate_and_no_more() {
        for left in [700, 1200, 2000] {
            let spare = left as f64 - seconds(1000.0, Some(left));
            assert!((150.0..500.0).contains(&spare), "{spare} s of {left}");
        }
    }

    #[test]
    fn units_share_out_exactly_the_games() {
        for games in [1, 3, 12, 1001] {
            let lengths = Lengths { games: Some(games), ..Lengths::default() };
            let size = Size::next(&lengths, None, None, THREADS);
            let shares: Vec<_> = (0..size.units).map(|unit| size.games_in(unit)).collect();
            assert_eq!(shares.iter().sum::<u32>(), games);
            assert!(shares.iter().all(|share| (1..=50).contains(share)), "{shares:?}");
        }
    }
}
