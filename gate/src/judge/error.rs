use yonabe_stage::Cancelled;
use yonabe_storage::MatchId;

use crate::MatchError;

/// Why the gate could not finish a step.
#[derive(Debug, thiserror::Error)]
pub enum GateError {
    /// The run could not be read or written.
    #[error(transparent)]
    Storage(#[from] yonabe_storage::Error),
    /// A match could not go on.
    #[error(transparent)]
    Match(MatchError),
    /// The generation has not been trained, or its net is lost.
    #[error("generation {0} has no candidate to judge")]
    NoCandidate(u32),
    /// A match cannot resume because its stored terms are not understood.
    #[error("the terms of match {} cannot be read ({cause}); finish it with the yonabe that began it", id.0)]
    Terms {
        /// The match.
        id: MatchId,
        /// What is wrong with them.
        cause: serde_json::Error,
    },
    /// The caller asked for a stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<MatchError> for GateError {
    fn from(error: MatchError) -> Self {
        match error {
            MatchError::Cancelled(cancelled) => Self::Cancelled(cancelled),
            error => Self::Match(error),
        }
    }
}
