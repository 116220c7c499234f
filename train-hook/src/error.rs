use yonabe_engine::{LoadError, PositionError};
use yonabe_stage::files::FileError;
use yonabe_stage::{Cancelled, CommandLineError, ProgramError};

/// The caller's own failure to read a shard or to keep a checkpoint.
pub type RunError = Box<dyn std::error::Error + Send + Sync>;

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
    /// A shard could not be read, or a checkpoint kept.
    #[error(transparent)]
    Run(RunError),
    /// A file of the hook's job could not be written.
    #[error(transparent)]
    File(#[from] FileError),
    /// A record does not hold a position.
    #[error("a shard has a bad record ({0}); run `yonabe verify`")]
    Record(#[from] PositionError),
    /// It was asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// How the user's trainer failed.
#[derive(Debug, thiserror::Error)]
pub enum HookError {
    /// Its command cannot be read.
    #[error(transparent)]
    Command(CommandLineError),
    /// It did not start, ended badly, or ran out of time.
    #[error(transparent)]
    Program(ProgramError),
    /// It ended well, and left no net where the job said.
    #[error("it ended well, but {0}")]
    Net(LoadError),
}

impl From<HookError> for Error {
    fn from(error: HookError) -> Self {
        Self::Hook(error)
    }
}
