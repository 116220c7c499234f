//! The labels that may be trained on, and how often each is.

use yonabe_records::{Counts, Record, ShardId};

use super::hindsight;
use super::sample::is_searched;
use crate::Settings;

/// A search label is so dear that it is trained on this many times as often as a static one.
const SEARCH_LABEL_WORTH: u64 = 4;

/// One in this many of a label's samples is its mirror image. Mirroring doubles scarce labels, but
/// where there are plenty it spends a small net on positions that games seldom have.
pub(super) const SCARCE_MIRROR_PERIOD: u32 = 2;
const PLENTIFUL_MIRROR_PERIOD: u32 = 8;

/// The last pass has so many samples of labels for each of hindsight.
const LABELS_IN_LAST_PASS: f64 = 2.0;

/// With more static samples than this for each that comes of a search, there is a last pass.
const MOST_STATIC_PER_SEARCHED: f64 = 8.0;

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
        self.passes(settings).map(|pass| self.positions_in(&pass)).sum()
    }

    /// The settings of each pass of a training. Where static labels drown hindsight, a short last
    /// pass has few of them. The user's own trainer has its own schedule, and gets no such pass.
    pub(super) fn passes(&self, settings: &Settings) -> impl Iterator<Item = Settings> {
        let total =
            |of: fn(&Counts) -> f64| self.fresh.iter().map(|it| of(&it.counts)).sum::<f64>();
        let with_reuse = |reuse| Settings { reuse, ..settings.clone() };
        let of_games = self.positions_in(&with_reuse(0.0)) as f64;
        let of_static = settings.reuse * total(|counts| counts.static_labels as f64);
        let of_searches = self.positions_in(settings) as f64 - of_static;
        let has_last = of_games > 0.0
            && of_static > MOST_STATIC_PER_SEARCHED * of_searches
            && settings.command.is_none();
        let last = has_last.then(|| with_reuse(LABELS_IN_LAST_PASS * of_games / total(worth)));
        [settings.clone()].into_iter().chain(last)
    }

    pub(super) fn positions_in(&self, pass: &Settings) -> u64 {
        self.fresh.iter().map(|source| pass.positions(&source.counts)).sum()
    }
}

impl Settings {
    /// About how many positions are trained on for the sake of these new labels and games.
    pub fn positions(&self, counts: &Counts) -> u64 {
        let of_games = counts.plies as f64 * hindsight::YIELD * self.hindsight_rounds();
        (worth(counts) * self.reuse + of_games) as u64
    }

    pub(super) fn hindsight_rounds(&self) -> f64 {
        if self.hindsight == Some(true) { hindsight::ROUNDS } else { 0.0 }
    }
}

/// How many samples one round of these labels gives.
pub(super) fn worth(counts: &Counts) -> f64 {
    (counts.static_labels + SEARCH_LABEL_WORTH * counts.search_labels) as f64
}

pub(super) fn worth_of(record: &Record) -> u64 {
    if is_searched(record) { SEARCH_LABEL_WORTH } else { 1 }
}

pub(super) fn mirror_period(record: &Record) -> u32 {
    if is_searched(record) { SCARCE_MIRROR_PERIOD } else { PLENTIFUL_MIRROR_PERIOD }
}
