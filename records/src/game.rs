//! A finished game, stored whole.

use std::fmt;
use std::time::Duration;

use yonabe_engine::{Color, Game, Move, Nodes, Position, Score};

/// A game from its first position to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    /// The position before the first move.
    pub start: Position,
    /// Every legal move that was played, the opening's included.
    pub moves: Vec<PlayedMove>,
    /// Why there are no more moves.
    pub ending: Ending,
}

impl GameRecord {
    /// Each move with the position it was played in.
    pub fn replay(&self) -> impl Iterator<Item = (Position, &PlayedMove)> {
        self.moves.iter().scan(self.start, |position, played| {
            let after = position.after(played.mv);
            Some((std::mem::replace(position, after), played))
        })
    }

    /// The game as an engine is told of it, before each move.
    pub fn histories(&self) -> impl Iterator<Item = (Game, &PlayedMove)> {
        self.moves.iter().scan(Game::new(self.start), |game, played| {
            let before = game.clone();
            game.play(played.mv).ok().map(|()| (before, played))
        })
    }

    /// The position in which the game ended.
    pub fn final_position(&self) -> Position {
        self.moves.iter().fold(self.start, |position, played| position.after(played.mv))
    }
}

/// A move, and how its player came by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayedMove {
    /// The move.
    pub mv: Move,
    /// Where it came from.
    pub source: Source,
    /// The mover's view of the position before the move, if it gave one.
    pub score: Option<Score>,
    /// The depth that the search reached.
    pub depth: u8,
    /// The nodes that the search visited.
    pub nodes: Nodes,
    /// Thinking time. Zero in self-play, which stays reproducible.
    pub time: Duration,
}

/// Where a move came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The opening that both players were given.
    Opening,
    /// Chosen at random, for variety.
    Random,
    /// The player's opening book.
    Book,
    /// The player's search.
    Search,
    /// Flagged: an engine moved outside the book with no sign of a search.
    Unsearched,
    /// A record from elsewhere, which does not say.
    Imported,
}

impl Source {
    /// The source in a word or two.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Random => "random",
            Self::Book => "book",
            Self::Search => "search",
            Self::Unsearched => "not searched",
            Self::Imported => "imported",
        }
    }
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// One side won.
    Win {
        /// The side that won.
        winner: Color,
        /// The rule by which it won.
        by: WinReason,
    },
    /// Neither side won.
    Draw(DrawReason),
    /// A player broke down. This is never a result.
    Fault(Fault),
    /// A record from elsewhere breaks off, or gives no result.
    Unfinished,
}

impl Ending {
    /// The side that won, if one did.
    pub const fn winner(&self) -> Option<Color> {
        match *self {
            Self::Win { winner, .. } => Some(winner),
            Self::Draw(_) | Self::Fault(_) | Self::Unfinished => None,
        }
    }

    /// What it means to `side`, if it is a result.
    pub fn result_for(&self, side: Color) -> Option<GameResult> {
        match *self {
            Self::Win { winner, .. } if winner == side => Some(GameResult::Win),
            Self::Win { .. } => Some(GameResult::Loss),
            Self::Draw(_) => Some(GameResult::Draw),
            Self::Fault(_) | Self::Unfinished => None,
        }
    }
}

/// How a game ended for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// It lost.
    Loss = -1,
    /// Neither side won.
    Draw = 0,
    /// It won.
    Win = 1,
}

/// The rule by which a game was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WinReason {
    /// The loser is checkmated.
    Mate,
    /// The loser is not in check and cannot move.
    NoLegalMove,
    /// The loser resigned.
    Resignation,
    /// The winner declared under the 27-point rule.
    Declaration,
    /// The loser repeated a position by checking.
    PerpetualCheck,
    /// The referee ended a game whose scores left no doubt.
    Adjudication,
    /// The loser's time ran out, in a record from elsewhere.
    Time,
    /// The loser broke a rule, in such a record. The move that did so is not kept.
    Foul,
}

/// The rule by which a game was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawReason {
    /// A position arose for the fourth time.
    Repetition,
    /// The game reached its greatest allowed length.
    MoveLimit,
    /// Both kings had entered, in a record from elsewhere.
    Impasse,
}

/// A player's breakdown, with what is needed to reproduce it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The side that broke down.
    pub side: Color,
    /// What it did.
    pub kind: FaultKind,
    /// The position that it was given.
    pub sfen: String,
    /// The particulars, with the engine's standard error.
    pub detail: String,
}

/// What a faulty player did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// Its process ended, or stopped making sense.
    Crash,
    /// It did not answer in time.
    Timeout,
    /// It chose a move that is not legal.
    IllegalMove,
    /// It declared a win that the rule does not give it.
    FalseDeclaration,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win { winner, by } => {
                let reason = match by {
                    WinReason::Mate => "mate",
                    WinReason::NoLegalMove => "leaving no legal move",
                    WinReason::Resignation => "resignation",
                    WinReason::Declaration => "declaration",
                    WinReason::PerpetualCheck => "the opponent's perpetual check",
                    WinReason::Adjudication => "adjudication",
                    WinReason::Time => "the opponent's clock",
                    WinReason::Foul => "the opponent's foul",
                };
                write!(f, "{winner:?} wins by {reason}")
            }
            Self::Draw(DrawReason::Repetition) => f.write_str("drawn by repetition"),
            Self::Draw(DrawReason::MoveLimit) => f.write_str("drawn at the move limit"),
            Self::Draw(DrawReason::Impasse) => f.write_str("drawn by impasse"),
            Self::Unfinished => f.write_str("no result"),
            Self::Fault(fault) => write!(f, "no result: {fault}"),
        }
    }
}

impl Fault {
    /// Who did what. Unlike the detail, it cannot hold a path or a command.
    pub fn summary(&self) -> String {
        let deed = match self.kind {
            FaultKind::Crash => "crashed",
            FaultKind::Timeout => "ran out of time",
            FaultKind::IllegalMove => "chose an illegal move",
            FaultKind::FalseDeclaration => "declared falsely",
        };
        format!("{:?} {deed}", self.side)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}: {}", self.summary(), self.sfen, self.detail)
    }
}
