use yonabe_engine::GameError;
use yonabe_selfplay::{Control, OpeningError, OpeningFileError};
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
    /// The terms' line is not a game.
    #[error("the match's line cannot be read: {0}")]
    Line(#[from] GameError),
    /// No opening could be made.
    #[error(transparent)]
    Opening(#[from] OpeningError),
    /// An outside engine did not start.
    #[error(transparent)]
    Engine(#[from] Box<EngineError>),
    /// An outside engine cannot keep to its side's control.
    #[error("{engine} cannot play under `{control}`: {reason}")]
    UnfitControl {
        /// What it calls itself.
        engine: String,
        /// The control.
        control: Control,
        /// Why not, and what to try.
        reason: String,
    },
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
