//! Saturation-aware sampling: drawing by score toward a set share of decided positions.

use serde::{Deserialize, Serialize};
use yonabe_engine::Score;
use yonabe_records::Band;

/// Where each band of absolute scores starts.
const FLOORS: [i32; 6] = [0, 300, 600, 1000, 2000, 4000];

/// The first band of decided positions.
const DECIDED: usize = 3;

/// A thin side is drawn at most this many times as often as it would be by chance.
const MAX_BOOST: f64 = 2.0;

fn band(score: Score) -> usize {
    FLOORS[1..].iter().filter(|&&floor| score.get().abs() >= floor).count()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Histogram([u64; FLOORS.len()]);

impl Histogram {
    pub(super) fn count(&mut self, score: Score, times: u64) {
        self.0[band(score)] += times;
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, count)| *sum += count);
    }

    pub(super) fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

/// The scores of the shards that have been read, beside those drawn from them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Census {
    pub(super) stored: Histogram,
    pub(super) sampled: Histogram,
}

impl Census {
    pub(crate) fn add(&mut self, other: &Self) {
        self.stored.add(&other.stored);
        self.sampled.add(&other.sampled);
    }

    pub(crate) fn bands(&self) -> Vec<Band> {
        let name = |n: usize| match FLOORS.get(n + 1) {
            Some(ceiling) => format!("{}–{ceiling}", FLOORS[n]),
            None => format!("{}+", FLOORS[n]),
        };
        let band = |n| Band { name: name(n), stored: self.stored.0[n], sampled: self.sampled.0[n] };
        (0..FLOORS.len()).map(band).collect()
    }
}

/// How often a usable record is drawn in one pass over its shard.
pub(super) struct Weights {
    open: f64,
    decided: f64,
    /// The share that is reached, if it is not the target.
    pub(super) shortfall: Option<f64>,
}

impl Weights {
    /// Weights under which one pass over `records`, of which `usable` can be trained on, gives as
    /// many samples as there are records. With no `target`, scores come as they are stored.
    pub(super) fn toward(target: Option<f64>, usable: &Histogram, records: u64) -> Self {
        let total = usable.total() as f64;
        let natural = usable.0[DECIDED..].iter().sum::<u64>() as f64 / total;
        let target = target.unwrap_or(natural);
        let share = target.min(MAX_BOOST * natural).max(1.0 - MAX_BOOST * (1.0 - natural));
        let weight = |wanted: f64, there: f64| {
            wanted / there.max(f64::MIN_POSITIVE) * records as f64 / total
        };
        Self {
            open: weight(1.0 - share, 1.0 - natural),
            decided: weight(share, natural),
            shortfall: ((share - target).abs() > 0.01).then_some(share),
        }
    }

    pub(super) fn of(&self, score: Score) -> f64 {
        if band(score) >= DECIDED { self.decided } else { self.open }
    }
}
