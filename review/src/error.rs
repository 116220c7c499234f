use yonabe_engine::NetError;
use yonabe_relabel::RelabelError;
use yonabe_stage::Cancelled;

/// Why a game was not reviewed.
#[derive(Debug, thiserror::Error)]
pub enum ReviewError {
    /// There is nothing that an engine could be asked.
    #[error("to be reviewed, a game needs a move, both kings and a start that the rules allow")]
    Unfit,
    /// The game would take too long.
    #[error("it has {moves} moves, and a review takes at most {most}")]
    TooLong {
        /// The game's moves.
        moves: usize,
        /// The limit.
        most: usize,
    },
    /// The weights are not a net.
    #[error(transparent)]
    Net(#[from] NetError),
    /// The site's engine refused something.
    #[error("the site's engine failed: {0}")]
    Engine(String),
    /// The teacher failed.
    #[error(transparent)]
    Teacher(#[from] RelabelError),
    /// The caller asked for a stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
