//! Training one candidate, from top to bottom.

use yonabe_engine::PositionError;

use crate::arrange::arranged;
use crate::checkpoint::TrainingState;
use crate::data::{Loader, Sample};
use crate::loss::{Loss, UNIT, mean, outputs};
use crate::net::{Learner, Model};
use crate::schedule::Schedule;
use crate::{Checkpoint, Error, Job, RunError, Trained};

/// How many samples of a pool are tried before and after it, to see that the net has survived.
const HEALTH_SAMPLES: usize = 8192;
/// A high learning rate alone raises a settled net's loss by far less than this factor.
const DIVERGENCE: f64 = 5.0;
/// Nor does it matter how many times worse a net gets that stays this good.
const HARMLESS_LOSS: f64 = 0.02;

impl Job<'_> {
    /// Trains on from `start`, a pool of samples at a time, and has `save` keep a checkpoint after
    /// each. Given one of those as `start`, the same job does only the pools that are left.
    ///
    /// However often it is interrupted, a job gives the same net on the same number of threads and
    /// kind of CPU.
    pub fn train(
        &self,
        start: Checkpoint,
        mut save: impl FnMut(&Checkpoint) -> Result<(), RunError>,
    ) -> Result<Trained, Error> {
        let loader = Loader::new(self, 1.0)?;
        let (mut model, mut state) = start.resume(self);
        let planned = self.window.positions(self.settings);
        let schedule = Schedule::new(self.settings.learning_rate, planned, state.experience);
        self.progress.advance(state.curve.positions);

        let mut pool = Vec::new();
        while state.pools < loader.pools() {
            loader.fill(&mut pool, state.pools, &mut state.census)?;
            model = self.learn(model, &pool, (&schedule, loader.pools()), &mut state)?;
            state.pools += 1;
            let checkpoint = Checkpoint { model, state: Some(state.clone()) };
            save(&checkpoint).map_err(Error::Run)?;
            model = checkpoint.model;
        }
        drop(pool);

        let typical = loader.holdout.iter().step_by(loader.holdout.len() / HEALTH_SAMPLES + 1);
        let net = arranged(
            &model.quantize(),
            &typical.map(Sample::position).collect::<Result<Vec<_>, _>>()?,
        );
        let integers = outputs(&net, &loader.holdout)?;
        let floats = Learner::new(model, self.loss()).outputs(&loader.holdout)?;
        let differences = integers.iter().zip(floats).map(|(a, b)| (a - b).abs() * UNIT);
        Ok(Trained {
            net,
            positions: state.curve.positions,
            loss_curve: state.curve.points,
            holdout_loss: self.loss().mean(&integers, &loader.holdout),
            quantization_error: mean(differences),
            bands: state.census.bands(),
            decided_shortfall: loader.shortfall(),
        })
    }

    /// Each pool has an optimiser of its own, so that the weights are all that a checkpoint needs.
    fn learn(
        &self,
        model: Model,
        pool: &[Sample],
        (schedule, pools): (&Schedule, usize),
        state: &mut TrainingState,
    ) -> Result<Model, Error> {
        let mut learner = Learner::new(model, self.loss());
        let samples = &pool[..pool.len().min(HEALTH_SAMPLES)];
        let before = self.examine(&learner, samples)?;

        // Pools vary in size, so the schedule follows the share done and ends exactly at the end.
        let batches = pool.chunks(self.settings.batch);
        let steps = batches.len() as f64;
        for (step, batch) in batches.enumerate() {
            self.cancel.check()?;
            let of_pool = (step as f64 + 0.5) / steps;
            let of_all = (state.pools as f64 + of_pool) / pools as f64;
            let loss = learner.step(batch, schedule.rates(of_all, of_pool))?;
            self.progress.advance(batch.len() as u64);
            if let Some(loss) = state.curve.add(loss, batch.len() as u64) {
                self.progress.note(&format!("loss {loss:.5}"));
            }
        }

        let after = self.examine(&learner, samples)?;
        let is_sound = after.loss <= (DIVERGENCE * before.loss).max(HARMLESS_LOSS)
            && (after.is_alive || !before.is_alive);
        is_sound.then(|| learner.into_model()).ok_or(Error::Diverged(state.curve.positions))
    }

    fn examine(&self, learner: &Learner, samples: &[Sample]) -> Result<Health, PositionError> {
        let outputs = learner.outputs(samples)?;
        Ok(Health {
            loss: self.loss().mean(&outputs, samples).unwrap_or(0.0),
            is_alive: outputs.iter().any(|output| *output != outputs[0]),
        })
    }

    pub(crate) fn loss(&self) -> Loss {
        Loss::new(self.settings)
    }
}

struct Health {
    loss: f64,
    /// Whether it tells any two positions apart.
    is_alive: bool,
}
