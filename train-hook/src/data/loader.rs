//! Reading a window as shuffled pools of samples.

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::bands::{Histogram, Weights};
use super::plan::{Pass, Plan, Visit};
use super::window::{SCARCE_MIRROR_PERIOD, mirror_period, worth_of};
use super::{Census, Sample, hindsight};
use crate::{Error, Job};

/// How many of the fresh shards are read to estimate the mix of scores.
const SURVEYED: usize = 16;

/// Shuffled samples, and the scores that they were drawn from.
#[derive(Default)]
pub(crate) struct Pool {
    pub(crate) samples: Vec<Sample>,
    pub(crate) census: Census,
}

pub(crate) struct Loader<'a> {
    job: Job<'a>,
    plan: Plan,
    weights: Weights,
    /// Samples of held-out games, from the shards that were surveyed.
    pub(crate) holdout: Vec<Sample>,
}

impl<'a> Loader<'a> {
    /// A loader of this `part` of the job's positions.
    pub(crate) fn new(job: &Job<'a>, part: f64) -> Result<Self, Error> {
        let Job { settings, window, .. } = job;
        let (mut usable, mut holdout, mut records) = (Histogram::default(), Vec::new(), 0);
        let labelled: Vec<_> = window.fresh.iter().filter(|it| it.counts.labels() > 0).collect();
        for source in labelled.iter().rev().step_by(labelled.len().div_ceil(SURVEYED).max(1)) {
            job.cancel.check()?;
            let shard = (job.read)(source.id).map_err(Error::Run)?;
            records += shard.records.iter().map(worth_of).sum::<u64>();
            for record in &shard.records {
                match Sample::of(record, &shard) {
                    Some(sample) if shard.is_holdout(record.game) => holdout.push(sample),
                    Some(sample) => usable.count(sample.example.score, worth_of(record)),
                    None => {}
                }
            }
            if settings.hindsight == Some(true) {
                holdout.extend(hindsight::samples(&shard, true));
            }
        }
        if usable.total() == 0 {
            return Err(Error::NoData);
        }
        let target = settings.saturation.then_some(settings.decided_share);
        let weights = Weights::toward(target, &usable, records);
        let plan = Plan::new(window, part, settings, job.seed);
        Ok(Self { job: *job, plan, weights, holdout })
    }

    /// The pass that has the `index`th pool.
    pub(crate) fn pass(&self, index: usize) -> &Pass {
        &self.plan.passes[self.plan.passes.partition_point(|pass| pass.pools.end <= index)]
    }

    /// The `index`th pool, if there is one.
    pub(crate) fn pool(&self, index: usize) -> Result<Option<Pool>, Error> {
        let Some(visits) = self.plan.pools.get(index) else { return Ok(None) };
        let mut pool = Pool::default();
        for visits in visits.chunks(2 * rayon::current_num_threads()) {
            self.job.cancel.check()?;
            let drawn: Vec<_> =
                visits.par_iter().map(|visit| self.draw(visit)).collect::<Result<_, _>>()?;
            for (visit, (samples, stored)) in visits.iter().zip(drawn) {
                if visit.span.start == 0.0 && self.pass(index).before == 0 {
                    pool.census.stored.add(&stored);
                }
                samples.iter().for_each(|it| pool.census.sampled.count(it.example.score, 1));
                pool.samples.extend(samples);
            }
        }
        self.job.seed.derive("shuffle", index as u64).rng().shuffle(&mut pool.samples);
        Ok(Some(pool))
    }

    /// The same on `threads` of its own. On the trainer's, each step would wait for a shard.
    pub(crate) fn pool_in_background(
        &self,
        index: usize,
        threads: usize,
    ) -> Result<Option<Pool>, Error> {
        let threads = ThreadPoolBuilder::new().num_threads(threads).build();
        threads.map_err(|error| Error::Run(error.into()))?.install(|| self.pool(index))
    }

    /// Systematic sampling. Each label has a fixed random phase, and is taken each time that the
    /// phase passes a whole number as the span goes by, so none comes twice before all have come.
    fn draw(&self, visit: &Visit) -> Result<(Vec<Sample>, Histogram), Error> {
        let shard = (self.job.read)(visit.shard).map_err(Error::Run)?;
        let mut rng = visit.seed.rng();
        let expected = (visit.span.end - visit.span.start) * shard.records.len() as f64;
        let (mut samples, mut stored) =
            (Vec::with_capacity(expected as usize), Histogram::default());
        let mut take = |sample: Sample, weight: f64, period: u32| {
            stored.count(sample.example.score, 1);
            let phase = f64::from(period) * rng.f64();
            let [first, last] =
                [visit.span.start, visit.span.end].map(|at| (phase + at * weight) as u32);
            samples.extend(
                (first..last).map(|turn| Sample { mirrored: turn % period == 0, ..sample }),
            );
        };
        let games = shard.records.chunk_by(|a, b| a.game == b.game);
        for record in games.filter(|game| !shard.is_holdout(game[0].game)).flatten() {
            let Some(sample) = Sample::of(record, &shard) else { continue };
            let weight = self.weights.of(sample.example.score) * worth_of(record) as f64;
            take(sample, weight, mirror_period(record));
        }
        if visit.hindsight > 0.0 {
            for sample in hindsight::samples(&shard, false) {
                take(sample, visit.hindsight, SCARCE_MIRROR_PERIOD);
            }
        }
        Ok((samples, stored))
    }

    /// The share of decided positions that is drawn, if there are too few to reach the target.
    pub(crate) fn shortfall(&self) -> Option<f64> {
        self.weights.shortfall
    }
}
