//! What can go wrong, told with the engine's own words.

use std::fmt;
use std::time::Duration;

/// The longest line that an engine may print. A principal variation needs under 2 KiB.
pub const MAX_LINE_BYTES: usize = 64 * 1024;

/// Why an engine was given up. Its process has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineError {
    /// The command that started it.
    pub command: String,
    /// What happened.
    pub problem: Problem,
    /// The last few lines of its standard output.
    pub last_words: String,
    /// The last few lines of its standard error.
    pub stderr: String,
}

/// The kinds of [`EngineError`]. Each reads as the end of a sentence about the engine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// The caller's token was cancelled; the engine did nothing wrong.
    #[error("was stopped on request")]
    Cancelled,
    /// There never was a process.
    #[error("cannot be started: {0}")]
    Launch(String),
    /// One of the user's options does not fit what the engine declares.
    #[error("{0}")]
    BadOption(String),
    /// YaneuraOu found that its net has another architecture than the one that it was built for.
    #[error(
        "has a net that was made for another edition (NNUE hash mismatch); use the edition that \
         the net's publisher names, or point `EvalDir` at a net for this one"
    )]
    WrongNet,
    /// The process ended, with this status.
    #[error("exited ({0})")]
    Exited(String),
    /// The deadline passed.
    #[error("sent no `{awaited}` within {limit:.1?}")]
    Timeout {
        /// The reply that never came.
        awaited: &'static str,
        /// How long it was given.
        limit: Duration,
    },
    /// A line went past [`MAX_LINE_BYTES`].
    #[error("printed a line of more than {MAX_LINE_BYTES} bytes")]
    LineTooLong,
    /// `bestmove` named something that cannot be played.
    #[error("chose `{choice}`, which is not legal in {sfen}")]
    IllegalMove {
        /// What followed `bestmove`.
        choice: String,
        /// The position that it was asked about.
        sfen: String,
    },
    /// Its replies do not fit the questions.
    #[error("{0}")]
    Protocol(String),
}

impl EngineError {
    /// Whether the caller asked for this.
    pub fn is_cancelled(&self) -> bool {
        self.problem == Problem::Cancelled
    }
}

impl fmt::Display for EngineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "engine `{}` {}", self.command, self.problem)?;
        for (heading, text) in [("last words", &self.last_words), ("standard error", &self.stderr)]
        {
            if !text.is_empty() {
                write!(f, "\n  its {heading}:")?;
                text.lines().try_for_each(|line| write!(f, "\n    {line}"))?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for EngineError {}
