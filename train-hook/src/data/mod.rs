//! Choosing what to train on.
//!
//! Memory holds one *pool* of samples at a time, however large the window. `plan` deals the shards
//! out among the pools, and `bands` says how much more or less of each kind of score to take.

mod bands;
mod plan;

use rayon::prelude::*;
use yonabe_engine::{PackedSfen, Score};
use yonabe_stage::{Cancel, Seed};
use yonabe_storage::{Band, LabelKind, Record, ShardId, Store};

use self::bands::{Histogram, Weights};
use self::plan::{Plan, Visit};
use crate::{Error, Settings};

/// A shard of labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// Which shard.
    pub id: ShardId,
    /// How many labels it has.
    pub labels: u64,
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
        (labels(&self.fresh) as f64 * settings.reuse) as u64
    }
}

fn labels(sources: &[Source]) -> u64 {
    sources.iter().map(|source| source.labels).sum()
}

/// A position and its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sample {
    pub(crate) position: PackedSfen,
    pub(crate) score: Score,
    pub(crate) mirrored: bool,
}

impl Sample {
    /// `None` for a record that a static evaluation should not be fitted to: a mate, or a search
    /// score that comes of a capture which has yet to happen.
    pub(crate) fn of(record: &Record) -> Option<Self> {
        let label = record.label.filter(|label| !label.score.is_mate())?;
        let captures =
            |best| record.position.unpack().is_ok_and(|position| position.is_capture(best));
        let unsettled = label.kind == LabelKind::Search && label.best.is_some_and(captures);
        (!unsettled).then_some(Self {
            position: record.position,
            score: label.score,
            mirrored: false,
        })
    }
}

/// Reads a window as shuffled pools of samples.
pub(crate) struct Loader<'a> {
    store: &'a Store,
    seed: Seed,
    plan: Plan,
    weights: Weights,
    stored: Histogram,
    sampled: Histogram,
    /// Samples of held-out games, from the newest shards.
    pub(crate) holdout: Vec<Sample>,
}

impl<'a> Loader<'a> {
    /// How many of the newest shards are read to estimate the mix of scores.
    const SURVEYED: usize = 16;

    pub(crate) fn new(
        store: &'a Store,
        window: &Window,
        settings: &Settings,
        seed: Seed,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let (mut usable, mut holdout, mut records) = (Histogram::default(), Vec::new(), 0);
        for source in window.fresh.iter().rev().take(Self::SURVEYED) {
            cancel.check()?;
            let (provenance, shard) = store.records(source.id)?;
            records += shard.len() as u64;
            for record in &shard {
                match Sample::of(record) {
                    Some(sample) if provenance.is_holdout(record.game) => holdout.push(sample),
                    Some(sample) => usable.count(sample.score),
                    None => {}
                }
            }
        }
        if usable.total() == 0 {
            return Err(Error::NoData);
        }
        let weights = Weights::toward(settings.decided_share, &usable, records);
        let plan = Plan::new(window, settings, seed);
        let (stored, sampled) = Default::default();
        Ok(Self { store, seed, plan, weights, stored, sampled, holdout })
    }

    pub(crate) fn pools(&self) -> usize {
        self.plan.pools.len()
    }

    /// Replaces `pool` by the `index`th.
    pub(crate) fn fill(
        &mut self,
        pool: &mut Vec<Sample>,
        index: usize,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        pool.clear();
        for visits in self.plan.pools[index].chunks(2 * rayon::current_num_threads()) {
            cancel.check()?;
            let drawn: Vec<_> =
                visits.par_iter().map(|visit| self.draw(visit)).collect::<Result<_, _>>()?;
            for (visit, (samples, stored)) in visits.iter().zip(drawn) {
                if visit.span.start == 0.0 {
                    self.stored.add(&stored);
                }
                samples.iter().for_each(|sample| self.sampled.count(sample.score));
                pool.extend(samples);
            }
        }
        self.seed.derive("shuffle", index as u64).rng().shuffle(pool);
        Ok(())
    }

    /// Systematic sampling. Each record has a fixed random phase, and is taken each time that the
    /// phase passes a whole number as the span goes by, so none comes twice before all have come.
    /// A record's repeats alternate with its mirror image.
    fn draw(&self, visit: &Visit) -> Result<(Vec<Sample>, Histogram), Error> {
        let (provenance, records) = self.store.records(visit.shard)?;
        let mut rng = visit.seed.rng();
        let (mut samples, mut stored) = (Vec::new(), Histogram::default());
        for game in records.chunk_by(|a, b| a.game == b.game) {
            if provenance.is_holdout(game[0].game) {
                continue;
            }
            for sample in game.iter().filter_map(Sample::of) {
                stored.count(sample.score);
                let (phase, weight) = (2.0 * rng.f64(), self.weights.of(sample.score));
                let [first, last] =
                    [visit.span.start, visit.span.end].map(|at| (phase + at * weight) as u32);
                samples
                    .extend((first..last).map(|turn| Sample { mirrored: turn % 2 == 1, ..sample }));
            }
        }
        Ok((samples, stored))
    }

    /// The scores of the shards read so far, beside those drawn from them.
    pub(crate) fn bands(&self) -> Vec<Band> {
        bands::report(&self.stored, &self.sampled)
    }

    /// The share of decided positions that is drawn, if there are too few to reach the target.
    pub(crate) fn shortfall(&self) -> Option<f64> {
        self.weights.shortfall
    }
}
