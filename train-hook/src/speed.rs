//! How fast this machine trains, for planning a night.

use std::time::{Duration, Instant};

use yonabe_storage::Record;

use crate::data::Sample;
use crate::net::{Learner, Model, Rates};
use crate::{Error, Settings};

const TRIAL: Duration = Duration::from_millis(300);

/// Positions a second on the current rayon pool, from a moment's training of `model` on `records`.
pub fn speed(settings: &Settings, model: Model, records: &[Record]) -> Result<f64, Error> {
    let samples = records.iter().filter_map(Sample::of).cycle();
    let batch: Vec<_> = samples.take(settings.batch).collect();
    if batch.is_empty() {
        return Err(Error::NoData);
    }
    let mut learner = Learner::new(model);
    let mut step = || learner.step(&batch, Rates { fine: 0.0, coarse: 0.0 });
    step()?; // The first also pays for its memory.

    let (started, mut positions) = (Instant::now(), 0);
    while started.elapsed() < TRIAL {
        step()?;
        positions += batch.len();
    }
    Ok(positions as f64 / started.elapsed().as_secs_f64())
}
