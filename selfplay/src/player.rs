//! What the referee asks of a player, and our own engine in that seat.

use std::sync::Arc;
use std::time::Duration;

use yonabe_engine::{
    Book, Choice, Evaluator, Game, Host, Nodes, Parameters, Report, Score, Searcher, Stopwatch,
};
use yonabe_records::{FaultKind, Source};
use yonabe_stage::{Cancel, Cancelled, Seed};

use crate::Control;

/// One side of a game.
pub trait Player {
    /// Forgets the previous game, and recovers from any fault in it. Not on the clock.
    fn new_game(&mut self, cancel: &Cancel) -> Result<(), PlayerError>;

    /// Decides what to do in the current position of `game`, which has a legal move.
    fn choose(
        &mut self,
        game: &Game,
        turn: &Turn,
        cancel: &Cancel,
    ) -> Result<Decision, PlayerError>;
}

/// The allowances as they stand when a player is asked to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The mover's control. A clock shows the main time that is left.
    pub own: Control,
    /// The opponent's, likewise.
    pub opponent: Control,
    /// An answer that takes longer than this is a time-out. `None` if `own` does not count time.
    pub deadline: Option<Duration>,
}

/// A player's answer, with what it says of the search behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The move, resignation or declaration. The referee checks it.
    pub choice: Choice,
    /// Where it came from. The referee turns an unsupported [`Source::Search`] into
    /// [`Source::Unsearched`].
    pub source: Source,
    /// The score from the mover's side, if the player gave one.
    pub score: Option<Score>,
    /// The depth reached, or zero.
    pub depth: u8,
    /// The nodes searched, or zero.
    pub nodes: Nodes,
}

impl Decision {
    /// A decision with no score, depth or nodes behind it.
    pub const fn bare(choice: Choice, source: Source) -> Self {
        Self { choice, source, score: None, depth: 0, nodes: Nodes(0) }
    }
}

impl From<Report> for Decision {
    fn from(report: Report) -> Self {
        let Report { choice, score, depth, nodes, .. } = report;
        Self { choice, source: Source::Search, score: Some(score), depth, nodes }
    }
}

/// Why a player gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlayerError {
    /// The player failed. The referee adds the side and the position, and ends the game.
    #[error("{detail}")]
    Fault {
        /// How it failed.
        kind: FaultKind,
        /// What happened, with the engine's standard error if it has one.
        detail: String,
    },
    /// The game was called off.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Our own search, in the caller's thread. At fixed nodes or depth it repeats itself exactly.
pub struct OwnPlayer {
    searcher: Searcher,
    book: Option<(Arc<Book>, Seed)>,
}

impl OwnPlayer {
    /// A player with a transposition table of `hash_mib` MiB, which each new game clears.
    pub fn new(evaluator: Evaluator, hash_mib: usize) -> Self {
        Self { searcher: Searcher::new(evaluator, hash_mib), book: None }
    }

    /// The same player with other constants in its search.
    pub fn with_parameters(mut self, parameters: Parameters) -> Self {
        self.searcher.set_parameters(parameters);
        self
    }

    /// The same player with a book. Its choice there depends on `seed` and the game alone.
    pub fn with_book(self, book: Arc<Book>, seed: Seed) -> Self {
        Self { book: Some((book, seed)), ..self }
    }

    pub(crate) fn search(
        &mut self,
        game: &Game,
        control: Control,
        cancel: &Cancel,
    ) -> Result<Report, Cancelled> {
        self.search_under(&Stopwatch::start(|| cancel.is_cancelled()), game, control, cancel)
    }

    /// `host` has to heed `cancel`.
    pub(crate) fn search_under(
        &mut self,
        host: &dyn Host,
        game: &Game,
        control: Control,
        cancel: &Cancel,
    ) -> Result<Report, Cancelled> {
        let report = self.searcher.search(game, &control.limits(), host);
        // A search that was cut short must not pass for a whole one.
        cancel.check().map(|()| report)
    }
}

impl Player for OwnPlayer {
    fn new_game(&mut self, _cancel: &Cancel) -> Result<(), PlayerError> {
        self.searcher.clear();
        Ok(())
    }

    fn choose(
        &mut self,
        game: &Game,
        turn: &Turn,
        cancel: &Cancel,
    ) -> Result<Decision, PlayerError> {
        let luck = |seed: &Seed| {
            seed.derive("start", game.start().key()).derive("ply", game.moves().len() as u64).0
        };
        match self.book.as_ref().and_then(|(book, seed)| book.choose(game, luck(seed))) {
            Some(known) => Ok(Decision::bare(Choice::Move(known.mv), Source::Book)),
            None => Ok(self.search(game, turn.own, cancel)?.into()),
        }
    }
}
