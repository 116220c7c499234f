//! What goes into the training of one candidate, and what comes out, whoever does it.

use yonabe_engine::Net;
use yonabe_records::{Band, LossPoint, Shard, ShardId};
use yonabe_stage::{Cancel, Progress, Seed};

use crate::{RunError, Settings, Window};

/// One candidate to be trained. It works on the current rayon pool.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The `[train]` table.
    pub settings: &'a Settings,
    /// Reads a shard.
    pub read: &'a (dyn Fn(ShardId) -> Result<Shard, RunError> + Sync),
    /// Which of them may be trained on.
    pub window: &'a Window,
    /// The source of all chance. Give each candidate its own.
    pub seed: Seed,
    /// Counts positions.
    pub progress: &'a dyn Progress,
    /// Stops the work.
    pub cancel: &'a Cancel,
}

/// A candidate, and how it was trained.
pub struct Trained {
    /// The net, in the engine's integers.
    pub net: Net,
    /// The positions trained on, counting repeats.
    pub positions: u64,
    /// The training loss along the way. A hook gives none.
    pub loss_curve: Vec<LossPoint>,
    /// The net's loss on held-out games, if there were any.
    pub holdout_loss: Option<f64>,
    /// How far the net's scores on those games are from the trainer's floats, on average.
    pub quantization_error: Option<f64>,
    /// The scores that were read, beside those that were drawn.
    pub bands: Vec<Band>,
    /// The share of decided positions that was drawn, if the data could not give the set one.
    pub decided_shortfall: Option<f64>,
}
