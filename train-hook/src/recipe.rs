//! Training one candidate, from top to bottom.

use yonabe_engine::{Net, PositionError};
use yonabe_stage::{Cancel, Cancelled, Progress, Seed};
use yonabe_storage::{Band, LossPoint, Store};

use crate::Settings;
use crate::data::{Loader, Sample, Window};
use crate::loss::{UNIT, loss_and_slope};
use crate::net::{Learner, Model};
use crate::schedule::Schedule;

/// How many points the loss curve has.
const CURVE_POINTS: u64 = 50;

/// Why no candidate came of a training.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There was nothing to train on.
    #[error("the new shards have no label that can be trained on; check the teacher, or make more")]
    NoData,
    /// The loss stopped being a number.
    #[error("training diverged after {0} positions; lower train.learning_rate")]
    Diverged(u64),
    /// A shard could not be read.
    #[error(transparent)]
    Storage(#[from] yonabe_storage::Error),
    /// A record does not hold a position.
    #[error("a shard has a bad record ({0}); run `yonabe verify`")]
    Record(#[from] PositionError),
    /// It was asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A candidate, and how it was trained.
pub struct Trained {
    /// The net, in the engine's integers.
    pub net: Net,
    /// What the next training should go on from.
    pub model: Model,
    /// The positions trained on, counting repeats.
    pub positions: u64,
    /// The training loss along the way.
    pub loss_curve: Vec<LossPoint>,
    /// The net's loss on held-out games, if there were any.
    pub holdout_loss: Option<f64>,
    /// How far the net's scores on those games are from the model's, on average.
    pub quantization_error: Option<f64>,
    /// The scores that were read, beside those that were drawn.
    pub bands: Vec<Band>,
    /// The share of decided positions that was drawn, if the data could not give the set one.
    pub decided_shortfall: Option<f64>,
}

/// Trains `model` further on `window`, on the current rayon pool. Progress is in positions.
///
/// The same arguments give the same net on the same number of threads and kind of CPU.
pub fn train(
    settings: &Settings,
    model: Model,
    store: &Store,
    window: &Window,
    seed: Seed,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Trained, Error> {
    let mut loader = Loader::new(store, window, settings, seed, cancel)?;
    let planned = window.positions(settings);
    let schedule = Schedule::new(settings.learning_rate, planned, model.experience);
    let mut learner = Learner::new(model);
    let mut curve = Curve { interval: planned / CURVE_POINTS, ..Curve::default() };

    let (mut pool, pools) = (Vec::new(), loader.pools());
    for index in 0..pools {
        loader.fill(&mut pool, index, cancel)?;
        // Pools vary in size, so the schedule follows the share done and ends exactly at the end.
        let batches = pool.chunks(settings.batch);
        let steps = batches.len() as f64;
        for (step, batch) in batches.enumerate() {
            cancel.check()?;
            let done = (index as f64 + (step as f64 + 0.5) / steps) / pools as f64;
            let loss = learner.step(batch, schedule.rates(done))?;
            curve.add(loss, batch.len() as u64, progress)?;
        }
    }

    let holdout = &loader.holdout;
    let floats = learner.outputs(holdout)?;
    let model = learner.into_model();
    let net = model.quantize();
    let integers = outputs(&net, holdout)?;
    let losses = integers
        .iter()
        .zip(holdout)
        .map(|(&output, sample)| loss_and_slope(output, sample.score).0);
    Ok(Trained {
        holdout_loss: mean(losses),
        quantization_error: mean(integers.iter().zip(floats).map(|(a, b)| (a - b).abs() * UNIT)),
        net,
        model,
        positions: curve.positions,
        loss_curve: curve.points,
        bands: loader.bands(),
        decided_shortfall: loader.shortfall(),
    })
}

fn outputs(net: &Net, samples: &[Sample]) -> Result<Vec<f32>, PositionError> {
    let output = |sample: &Sample| Ok(net.evaluate(&sample.position.unpack()?).get() as f32 / UNIT);
    samples.iter().map(output).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> Option<f64> {
    let count = values.len() as f64;
    (count > 0.0).then(|| values.map(f64::from).sum::<f64>() / count)
}

#[derive(Default)]
struct Curve {
    interval: u64,
    positions: u64,
    /// The total loss since the last point.
    loss: f64,
    points: Vec<LossPoint>,
}

impl Curve {
    fn add(&mut self, loss: f64, positions: u64, progress: &dyn Progress) -> Result<(), Error> {
        if !loss.is_finite() {
            return Err(Error::Diverged(self.positions));
        }
        self.loss += loss;
        self.positions += positions;
        progress.advance(positions);
        let since = self.positions - self.points.last().map_or(0, |point| point.positions);
        if since >= self.interval {
            let loss = std::mem::take(&mut self.loss) / since as f64;
            self.points.push(LossPoint { positions: self.positions, loss });
            progress.note(&format!("loss {loss:.5}"));
        }
        Ok(())
    }
}
