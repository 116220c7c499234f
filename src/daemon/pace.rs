//! How many games a generation plays.
//!
//! A net gains about as much from each doubling of its data, so a generation has to be a fair share
//! of all that came before if its gain is to show at the gate. Teachers' speeds differ a
//! thousandfold, so generations are sized in time. Times here are seconds on the clock.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::config::{GenerationSettings, MAX_GAMES};

/// A generation learns for this share of the time that all before it did.
const GROWTH: f64 = 0.8;
const SHORTEST_SECONDS: f64 = 60.0;
/// A generation of less than this share of its usual size would hardly pass the gate.
const SMALLEST_SHARE: f64 = 0.125;
/// A unit takes one thread about this long through all stages, and has no more games than this.
const UNIT_SECONDS: f64 = 40.0;
const MAX_UNIT_GAMES: f64 = 100.0;

/// The share of the time left that is planned for, since costs are only estimates.
const PLANNED_SHARE: f64 = 0.92;

/// What a generation may take of the time `left`, beside a test that takes `longest_test` at its cap.
/// Few tests run that far, and one that is cut off resumes, so a test gets half the time at most.
pub(super) fn time_before_test(left: f64, longest_test: f64) -> f64 {
    let planned = PLANNED_SHARE * left;
    planned - longest_test.min(planned / 2.0)
}

/// What one game costs, in seconds summed over the threads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Costs {
    pub(super) play: f64,
    /// Labelling its positions and training on them.
    pub(super) learn: f64,
}

impl Costs {
    fn total(self) -> f64 {
        (self.play + self.learn).max(1e-4)
    }

    /// How long self-play may go on, if its games and the `played` before them are to be learnt
    /// from within `available`. Being a share of the time, it holds on a busy machine too.
    pub(super) fn time_for_play(
        self,
        available: f64,
        played: u64,
        threads: NonZeroUsize,
    ) -> Duration {
        let spare = available - played as f64 * self.learn / threads.get() as f64;
        Duration::from_secs_f64(spare.max(0.0) * self.play / self.total())
    }
}

/// What a generation's size is worked out from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sizing {
    pub(super) costs: Costs,
    pub(super) threads: NonZeroUsize,
    /// All self-play, relabelling and training so far.
    pub(super) learnt_for: f64,
    /// The time for those before the deadline, if there is one.
    pub(super) available: Option<f64>,
}

impl Sizing {
    pub(super) fn size(&self, settings: &GenerationSettings) -> Size {
        let usual = self.usual_games(settings);
        let games = match self.available.map(|time| self.games_in(time)) {
            // The last generation takes all the time, if what it would leave is too short for another.
            Some(most) if most < 2.0 * usual && settings.games.is_none() => most,
            Some(most) => usual.min(most),
            None => usual,
        };
        Size::new(
            (games as u32).clamp(1, MAX_GAMES),
            UNIT_SECONDS / self.costs.total(),
            self.threads,
        )
    }

    /// Whether there is the time for a generation that is worth a gate.
    pub(super) fn is_worthwhile(&self, settings: &GenerationSettings) -> bool {
        let share = if settings.games.is_some() { 1.0 } else { SMALLEST_SHARE };
        self.available.is_none_or(|time| self.games_in(time) >= share * self.usual_games(settings))
    }

    fn usual_games(&self, settings: &GenerationSettings) -> f64 {
        let longest = f64::from(settings.max_minutes) * 60.0;
        let seconds = (GROWTH * self.learnt_for).clamp(SHORTEST_SECONDS, longest);
        let by_time = self.games_in(seconds).max(self.threads.get() as f64);
        settings.games.map_or(by_time, f64::from)
    }

    fn games_in(&self, seconds: f64) -> f64 {
        seconds * self.threads.get() as f64 / self.costs.total()
    }
}

/// A generation's self-play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Size {
    pub(super) games: u32,
    pub(super) units: u32,
}

impl Size {
    /// `games` whose cost is not known.
    pub(super) fn of(games: u32, threads: NonZeroUsize) -> Self {
        Self::new(games, MAX_UNIT_GAMES / 2.0, threads)
    }

    /// Whole rounds of units, so that no thread waits for the last.
    fn new(games: u32, unit_games: f64, threads: NonZeroUsize) -> Self {
        let threads = threads.get() as f64;
        let rounds = (f64::from(games) / unit_games.clamp(1.0, MAX_UNIT_GAMES) / threads).ceil();
        Self { games, units: games.min((rounds * threads) as u32) }
    }

    /// Cut down to `games`, in units of about the same size.
    pub(super) fn at_most(self, games: u32) -> Self {
        let games = games.min(self.games);
        let units = (u64::from(self.units) * u64::from(games)).div_ceil(self.games.into());
        Self { games, units: units as u32 }
    }

    /// The games of unit number `unit`.
    pub(super) fn games_in(self, unit: u32) -> u32 {
        self.games / self.units + u32::from(unit < self.games % self.units)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THREADS: NonZeroUsize = NonZeroUsize::new(4).unwrap();
    /// A quarter of a second on the clock.
    const COSTS: Costs = Costs { play: 0.25, learn: 0.75 };

    fn sizing(learnt_for: f64, available: Option<f64>) -> Sizing {
        Sizing { costs: COSTS, threads: THREADS, learnt_for, available }
    }

    fn seconds(learnt_for: f64, available: Option<f64>) -> u32 {
        sizing(learnt_for, available).size(&GenerationSettings::default()).games / 4
    }

    #[test]
    fn generations_grow_with_the_run_up_to_a_limit() {
        assert_eq!([0.0, 1000.0, 1e6].map(|before| seconds(before, None)), [60, 800, 2700]);
    }

    #[test]
    fn the_last_generation_takes_the_time_that_is_left() {
        let lengths = [300.0, 1500.0, 1700.0].map(|time| seconds(1000.0, Some(time)));
        assert_eq!(lengths, [300, 1500, 800]);
    }

    #[test]
    fn a_test_that_might_be_long_does_not_take_the_last_third_of_a_short_night() {
        assert_eq!([100.0, 900.0].map(|test| time_before_test(1000.0, test)), [820.0, 460.0]);
        let available = Some(time_before_test(650.0, 600.0));
        assert!(sizing(900.0, available).is_worthwhile(&GenerationSettings::default()));
    }

    #[test]
    fn a_stub_of_a_generation_is_not_worth_its_gate() {
        let is_worthwhile =
            |time| sizing(1000.0, Some(time)).is_worthwhile(&GenerationSettings::default());
        assert_eq!([-5.0, 90.0, 110.0].map(is_worthwhile), [false, false, true]);
    }

    #[test]
    fn self_play_leaves_the_time_to_learn_from_all_its_games() {
        let times = [0, 160, 1000].map(|played| COSTS.time_for_play(100.0, played, THREADS));
        assert_eq!(times.map(|time| time.as_secs_f64()), [25.0, 17.5, 0.0]);
    }

    #[test]
    fn units_share_out_exactly_the_games() {
        for games in [1, 3, 12, 1001] {
            let size = Size::of(games, THREADS);
            let shares: Vec<_> = (0..size.units).map(|unit| size.games_in(unit)).collect();
            assert_eq!(shares.iter().sum::<u32>(), games);
            assert!(shares.iter().all(|share| (1..=50).contains(share)), "{shares:?}");
        }
    }
}
