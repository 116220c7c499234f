//! How fast this machine trains, for planning a night.

use std::time::{Duration, Instant};

use yonabe_records::Shard;

use crate::data::Sample;
use crate::loss::Loss;
use crate::net::{Backend, Cpu, Rates};
use crate::{Checkpoint, Error, Settings};

const TRIAL: Duration = Duration::from_millis(300);

/// Positions a second on the current rayon pool, from a moment's training on from `start`.
pub fn speed(settings: &Settings, start: Checkpoint, shard: &Shard) -> Result<f64, Error> {
    let samples = shard.records.iter().filter_map(|record| Sample::of(record, shard)).cycle();
    let batch: Vec<_> = samples.take(settings.batch).collect();
    if batch.is_empty() {
        return Err(Error::NoData);
    }
    let mut backend = Cpu::new(&start.learner, Loss::new(settings));
    let mut step = || backend.step(&batch, Rates { fine: 0.0, coarse: 0.0 });
    step()?; // The first also pays for its memory.

    let (started, mut positions) = (Instant::now(), 0);
    while started.elapsed() < TRIAL {
        step()?;
        positions += batch.len();
    }
    Ok(positions as f64 / started.elapsed().as_secs_f64())
}
