//! Why there are no labels.

use yonabe_engine::{LoadError, PositionError};
use yonabe_stage::{Cancelled, InvalidSetting};
use yonabe_usi::EngineError;

use crate::Disagreement;

/// Why a teacher could not start, or a unit could not be finished.
#[derive(Debug, thiserror::Error)]
pub enum RelabelError {
    /// The caller asked for a stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// A value in the [`Settings`](crate::Settings) is impossible.
    #[error("the teacher's {0}")]
    Setting(InvalidSetting),
    /// The engine failed, with its own words.
    #[error("the teacher does not work: {0}")]
    Engine(Box<EngineError>),
    /// The net cannot be read.
    #[error("the teacher does not load: {0}")]
    Net(LoadError),
    /// The engine's scores would teach the wrong thing.
    #[error("the teacher is refused, since {0}; check that its net is made for its edition")]
    Unsound(#[from] Disagreement),
    /// The engine answered only when told to stop.
    #[error(
        "the teacher was still searching after {0} s; \
         lower `depth` or `nodes`, or raise `timeout_seconds`"
    )]
    TooSlow(u32),
    /// A restarted engine is not the one that the earlier labels came from.
    #[error("the teacher's {0} has changed since it first started")]
    Changed(String),
    /// Restarting did not help.
    #[error("gave up after {failures} failures in a row; {last}")]
    KeepsFailing {
        /// How many.
        failures: u32,
        /// The last of them.
        last: Box<RelabelError>,
    },
    /// The engine answers, but seldom with a score that can be a label.
    #[error(
        "the teacher gave no usable score for {dropped} of {records} positions; \
         check that it prints `info ... score`, and that `nodes` lets it finish an iteration"
    )]
    FewLabels {
        /// Positions left without a label.
        dropped: u64,
        /// Positions that it was asked about.
        records: u64,
    },
    /// The shard holds something that is not a position.
    #[error("the shard's record for game {game}, move {ply}, is no position: {cause}")]
    BadRecord {
        /// The record's game.
        game: u32,
        /// Its move number.
        ply: u16,
        /// What is wrong with it.
        cause: PositionError,
    },
}

impl From<EngineError> for RelabelError {
    fn from(error: EngineError) -> Self {
        if error.is_cancelled() { Cancelled.into() } else { Self::Engine(Box::new(error)) }
    }
}
