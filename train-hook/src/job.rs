//! What goes into the training of one candidate, and what comes out, whoever does it.

use yonabe_engine::{Net, PositionError};
use yonabe_stage::{Cancel, Cancelled, Progress, Seed};
use yonabe_storage::{Band, LossPoint, Store};

use crate::{HookError, Settings, Window};

/// One candidate to be trained. It works on the current rayon pool.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The `[train]` table.
    pub settings: &'a Settings,
    /// Where the shards are.
    pub store: &'a Store,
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

/// Why no candidate came of a training.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There was nothing to train on.
    #[error("the new shards have no label that can be trained on; check the teacher, or make more")]
    NoData,
    /// The net got far worse, or stopped telling positions apart.
    #[error("training diverged within {0} positions; lower train.learning_rate")]
    Diverged(u64),
    /// The user's program gave no net.
    #[error("train.command gave no net: {0}")]
    Hook(HookError),
    /// A file could not be read or written.
    #[error(transparent)]
    Storage(#[from] yonabe_storage::Error),
    /// A record does not hold a position.
    #[error("a shard has a bad record ({0}); run `yonabe verify`")]
    Record(#[from] PositionError),
    /// It was asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
