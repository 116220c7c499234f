use bytesize::ByteSize;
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
    /// A GPU failed. A training goes on without it.
    #[error(transparent)]
    Gpu(#[from] GpuError),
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

/// Why a GPU cannot train.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GpuError {
    /// There is no driver, or it has no device.
    #[error("no GPU was found through Vulkan, Metal or DX12")]
    Absent,
    /// Its step was this many per cent away from the CPU's.
    #[error("the GPU's step is {0:.0}% away from the CPU's; try another driver")]
    Disagrees(f64),
    /// A step would freeze the desktop, unless the batch is at most this.
    #[error("a step would hold the GPU too long; set train.batch to {0} or less")]
    LongStep(usize),
    /// One of the arrays is beyond the device's limit.
    #[error("the GPU takes arrays of up to {most}, and this shape and batch need {needed}")]
    TooLarge {
        /// The array's size.
        needed: ByteSize,
        /// The limit.
        most: ByteSize,
    },
    /// They do not all fit.
    #[error("the GPU has too little free memory")]
    OutOfMemory,
    /// It was reset or removed, or has stopped answering.
    #[error("the GPU was lost ({0})")]
    Lost(String),
    /// Its driver refused something.
    #[error("the GPU failed: {0}")]
    Failed(String),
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
