//! Training one candidate, from top to bottom.

use std::panic::resume_unwind;
use std::thread;

use yonabe_engine::{Net, PositionError};

use crate::arrange::arranged;
use crate::checkpoint::TrainingState;
use crate::data::{Census, Loader, Sample};
use crate::loss::{Loss, UNIT, mean, outputs};
use crate::net::{Backend, Learner, Model};
use crate::schedule::Schedule;
use crate::{Checkpoint, Device, Error, Job, RunError, Trained};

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
    /// kind of CPU. A GPU adds in no fixed order, so its nets differ by their rounding.
    pub fn train(
        &self,
        start: Checkpoint,
        device: &Device,
        mut save: impl FnMut(&Checkpoint) -> Result<(), RunError>,
    ) -> Result<Trained, Error> {
        let loader = Loader::new(self, 1.0)?;
        let (mut learner, mut state) = start.resume(self);
        self.progress.advance(state.curve.positions);

        let mut next = loader.pool(state.pools)?;
        while let Some(pool) = next {
            state.census.add(&pool.census);
            let (pass, following) = (loader.pass(state.pools), state.pools + 1);
            let schedule = Schedule::new(
                self.settings.learning_rate,
                pass,
                state.experience,
                state.has_new_threats,
            );
            // A GPU leaves the cores to the loader, which needs them to keep up.
            let threads =
                rayon::current_num_threads().div_ceil(if device.is_gpu() { 1 } else { 4 });
            next = thread::scope(|scope| {
                let loading = scope.spawn(|| loader.pool_in_background(following, threads));
                let (taught, after) = device.run(&learner, |backend| {
                    self.learn(backend, &pool.samples, &schedule, state.clone())
                })?;
                if !self.has_survived(&learner, &taught, &pool.samples)? {
                    return Err(Error::Diverged(after.curve.positions));
                }
                (learner, state) = (taught, after);
                loading.join().unwrap_or_else(|panic| resume_unwind(panic))
            })?;
            state.pools = following;
            let checkpoint = Checkpoint::within(learner, state.clone());
            save(&checkpoint).map_err(Error::Run)?;
            learner = checkpoint.learner;
        }

        let net = learner.model.quantize();
        let quantization_error = quantization_error(&net, &loader.holdout)?;
        Ok(Trained {
            positions: state.curve.positions,
            loss_curve: state.curve.points,
            quantization_error,
            ..self.finish(&net, &loader, &state.census)?
        })
    }

    /// What a net gets whoever has trained it: its neurons' order, and its held-out loss.
    pub(crate) fn finish(
        &self,
        net: &Net,
        loader: &Loader,
        census: &Census,
    ) -> Result<Trained, Error> {
        let typical = loader.holdout.iter().step_by(loader.holdout.len() / HEALTH_SAMPLES + 1);
        let net = arranged(net, &typical.map(Sample::position).collect::<Result<Vec<_>, _>>()?);
        Ok(Trained {
            holdout_loss: self.loss().mean(&outputs(&net, &loader.holdout)?, &loader.holdout),
            net,
            positions: 0,
            loss_curve: Vec::new(),
            quantization_error: None,
            bands: census.bands(),
            decided_shortfall: loader.shortfall(),
        })
    }

    fn learn(
        &self,
        backend: &mut dyn Backend,
        pool: &[Sample],
        schedule: &Schedule,
        mut state: TrainingState,
    ) -> Result<(Learner, TrainingState), Error> {
        let batches = pool.chunks(self.settings.batch);
        let steps = batches.len();
        for (step, batch) in batches.enumerate() {
            self.cancel.check()?;
            backend.step(batch, schedule.rates(state.pools, (step as f64 + 0.5) / steps as f64))?;
            self.progress.advance(batch.len() as u64);
            if state.curve.advance(batch.len() as u64) {
                let loss = state.curve.end_point(backend.take_loss()?);
                self.progress.note(&format!("loss {loss:.5}"));
            }
        }
        state.curve.carry(backend.take_loss()?);
        Ok((backend.learner()?, state))
    }

    fn has_survived(
        &self,
        before: &Learner,
        after: &Learner,
        pool: &[Sample],
    ) -> Result<bool, Error> {
        let samples = &pool[..pool.len().min(HEALTH_SAMPLES)];
        let (before, after) = (self.examine(before, samples)?, self.examine(after, samples)?);
        Ok(after.loss <= (DIVERGENCE * before.loss).max(HARMLESS_LOSS)
            && (after.is_alive || !before.is_alive))
    }

    fn examine(&self, learner: &Learner, samples: &[Sample]) -> Result<Health, PositionError> {
        let outputs = outputs(&learner.model.quantize(), samples)?;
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

/// How far the engine's scores are from what the trainer makes of the same weights, in floats.
fn quantization_error(net: &Net, samples: &[Sample]) -> Result<Option<f64>, PositionError> {
    let samples = &samples[..samples.len().min(HEALTH_SAMPLES)];
    let model = Model::from_net(net);
    let shape = net.shape();
    let floats = samples.iter().map(|it| Ok(model.output(&it.encode(shape)?, it.threats(shape)?)));
    let floats = floats.collect::<Result<Vec<_>, PositionError>>()?;
    Ok(mean(outputs(net, samples)?.iter().zip(floats).map(|(a, b)| (a - b).abs() * UNIT)))
}
