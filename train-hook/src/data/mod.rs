//! Choosing what to train on.
//!
//! Memory holds one *pool* of samples at a time, however large the window. `plan` deals the shards
//! out among the pools, `bands` says how much more or less of each kind of score to take, and
//! `hindsight` makes more labels out of the games.

mod bands;
mod hindsight;
mod loader;
mod plan;

use yonabe_engine::{Position, PositionError};
use yonabe_storage::{Counts, Example, LabelKind, Record, Shard, ShardId};

pub(crate) use self::bands::Census;
pub(crate) use self::loader::Loader;
use crate::Settings;

/// A search label is so dear that it is trained on this many times as often as a static one.
const SEARCH_LABEL_WORTH: u64 = 4;

/// One in this many of a label's samples is its mirror image. Mirroring doubles scarce labels, but
/// where there are plenty it spends a small net on positions that games seldom have.
const SCARCE_MIRROR_PERIOD: u32 = 2;
const PLENTIFUL_MIRROR_PERIOD: u32 = 8;

/// A shard of labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// Which shard.
    pub id: ShardId,
    /// What is in it.
    pub counts: Counts,
}

/// The labels that a candidate may be trained on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    /// The shards that no net has seen.
    pub fresh: Vec<Source>,
    /// The shards before those, oldest first.
    pub older: Vec<Source>,
}

impl Window {
    /// About how many positions a candidate will be trained on.
    pub fn positions(&self, settings: &Settings) -> u64 {
        self.fresh.iter().map(|source| settings.positions(&source.counts)).sum()
    }
}

impl Settings {
    /// About how many positions are trained on for the sake of these new labels and games.
    pub fn positions(&self, counts: &Counts) -> u64 {
        let of_games = counts.plies as f64 * hindsight::YIELD * self.hindsight_passes();
        (worth(counts) * self.reuse + of_games) as u64
    }

    fn hindsight_passes(&self) -> f64 {
        if self.hindsight == Some(true) { hindsight::PASSES } else { 0.0 }
    }
}

/// How many samples one pass over these labels gives.
fn worth(counts: &Counts) -> f64 {
    (counts.static_labels + SEARCH_LABEL_WORTH * counts.search_labels) as f64
}

fn worth_of(record: &Record) -> u64 {
    if is_searched(record) { SEARCH_LABEL_WORTH } else { 1 }
}

fn mirror_period(record: &Record) -> u32 {
    if is_searched(record) { SCARCE_MIRROR_PERIOD } else { PLENTIFUL_MIRROR_PERIOD }
}

fn is_searched(record: &Record) -> bool {
    record.label.is_some_and(|label| label.kind == LabelKind::Search)
}

/// An example, or its mirror image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sample {
    pub(crate) example: Example,
    pub(crate) mirrored: bool,
}

impl Sample {
    /// `None` for a record that a static evaluation should not be fitted to: a mate, or a search
    /// score that comes of a capture which has yet to happen.
    pub(crate) fn of(record: &Record, shard: &Shard) -> Option<Self> {
        let example = shard.example(record).filter(|example| !example.score.is_mate())?;
        let captures =
            |best| record.position.unpack().is_ok_and(|position| position.is_capture(best));
        let unsettled = is_searched(record) && example.best.is_some_and(captures);
        (!unsettled).then_some(Self { example, mirrored: false })
    }

    pub(crate) fn position(&self) -> Result<Position, PositionError> {
        let position = self.example.position.unpack()?;
        Ok(if self.mirrored { position.mirrored() } else { position })
    }

    /// The example with any mirroring done.
    pub(crate) fn resolved(&self) -> Result<Example, PositionError> {
        if !self.mirrored {
            return Ok(self.example);
        }
        let position = self.position()?.pack().expect("a packed position has its kings");
        Ok(Example { position, best: self.example.best.map(|mv| mv.mirrored()), ..self.example })
    }
}
