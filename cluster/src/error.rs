use yonabe_stage::ProgramError;

/// Why work could not be done on the cluster.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// One of Slurm's commands failed.
    #[error("{program} failed: {cause}")]
    Slurm {
        /// The command.
        program: &'static str,
        /// How.
        cause: ProgramError,
    },
    /// The array would pass this limit on jobs in the queue.
    #[error("sbatch refused more jobs than {0} allows")]
    SubmitLimit(String),
    /// The cluster allows no job arrays.
    #[error("Slurm's MaxArraySize is 0 or unknown, and yonabe needs job arrays")]
    NoArrays,
    /// A unit has had all its attempts.
    #[error("a unit failed {attempts} times on the cluster; the last time, {cause}")]
    KeepsFailing {
        /// How many.
        attempts: u32,
        /// What happened in the last.
        cause: String,
    },
    /// A file of the spool could not be read or written.
    #[error(transparent)]
    Spool(#[from] yonabe_stage::files::FileError),
    /// A description could not be written, or a list of tasks not understood.
    #[error("the work cannot be described: {0}")]
    Description(#[from] serde_json::Error),
}
