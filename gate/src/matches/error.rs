use yonabe_selfplay::{OpeningError, OpeningFileError};
use yonabe_stage::Cancelled;
use yonabe_usi::EngineError;

use crate::InvalidSprt;

/// Why a match could not go on. The pairs that were counted before it have been stored.
#[derive(Debug, thiserror::Error)]
pub enum MatchError {
    /// The terms' test cannot be run.
    #[error(transparent)]
    Sprt(#[from] InvalidSprt),
    /// The user's opening file is no good.
    #[error(transparent)]
    OpeningFile(#[from] OpeningFileError),
    /// No opening could be made.
    #[error(transparent)]
    Opening(#[from] OpeningError),
    /// An outside engine did not start.
    #[error(transparent)]
    Engine(#[from] Box<EngineError>),
    /// The terms name a net or a book that is not in the assets.
    #[error("the match needs {0}, which was not loaded")]
    Missing(String),
    /// The executor could not have its games played.
    #[error(transparent)]
    Executor(Box<dyn std::error::Error + Send + Sync>),
    /// The stored games are not whole pairs.
    #[error("{0} stored games are not whole pairs, so the match cannot resume; start a new one")]
    BrokenPair(usize),
    /// The caller asked for a stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<EngineError> for MatchError {
    fn from(error: EngineError) -> Self {
        Box::new(error).into()
    }
}
