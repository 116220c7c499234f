//! A position with its history.

use std::fmt;
use std::str::FromStr;

use super::{Position, PositionError};
use crate::{Color, Move, ParseMoveError};

/// A starting position and the legal moves played from it.
///
/// Its text is the argument of USI's `position`.
///
/// ```
/// use yonabe_engine::{Game, Repetition};
/// let shuffle = " 2h3h 8b7b 3h2h 7b8b".repeat(3);
/// let game: Game = format!("startpos moves{shuffle}").parse()?;
/// assert_eq!(game.repetition(), Some(Repetition::Draw));
/// # Ok::<(), yonabe_engine::GameError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// One more than there are moves.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

/// How a game ends when a position stands for the fourth time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    /// Sennichite.
    Draw,
    /// One side has checked on every move since the first time.
    PerpetualCheck {
        /// The side that checked.
        loser: Color,
    },
}

/// A move that the rules do not allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mv} is illegal in {sfen}")]
pub struct IllegalMove {
    /// The move.
    pub mv: Move,
    /// The position in which it was tried.
    pub sfen: String,
}

/// Why some text is not a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GameError {
    /// The starting position is wrong.
    #[error(transparent)]
    Position(#[from] PositionError),
    /// A word is not a move.
    #[error(transparent)]
    Notation(#[from] ParseMoveError),
    /// A move is illegal.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

impl Game {
    /// A game that starts in `start`, with no move played.
    pub fn new(start: Position) -> Self {
        Self { positions: vec![start], moves: Vec::new() }
    }

    /// Where the game started.
    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// Where the game stands.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position so far, from the start to the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays `mv` if it is legal, and otherwise changes nothing.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if !self.position().is_legal(mv) {
            return Err(IllegalMove { mv, sfen: self.position().to_string() });
        }
        self.positions.push(self.position().after(mv));
        self.moves.push(mv);
        Ok(())
    }

    /// How the game has ended, if the current position stands for the fourth time.
    pub fn repetition(&self) -> Option<Repetition> {
        let key = self.position().key();
        let earlier = self.positions.iter().enumerate().rev().step_by(2);
        let (first, _) = earlier.filter(|(_, position)| position.key() == key).nth(3)?;
        let since = &self.positions[first + 1..];
        let always_checked = |&color: &Color| {
            since.iter().filter(|position| position.side_to_move() == color).all(Position::in_check)
        };
        Some(match Color::ALL.into_iter().find(always_checked) {
            Some(checked) => Repetition::PerpetualCheck { loser: !checked },
            None => Repetition::Draw,
        })
    }
}

/// An even game with no move played.
impl Default for Game {
    fn default() -> Self {
        Self::new(Position::start())
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self.start() == Position::start() {
            f.write_str("startpos")?;
        } else {
            write!(f, "sfen {}", self.start())?;
        }
        if !self.moves.is_empty() {
            f.write_str(" moves")?;
        }
        self.moves.iter().try_for_each(|mv| write!(f, " {mv}"))
    }
}

/// A leading `position` is allowed, and `sfen` may be left out.
impl FromStr for Game {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
        let start = start.trim_start().strip_prefix("position").unwrap_or(start).trim();
        let mut game = match start {
            "startpos" => Self::default(),
            _ => Self::new(start.strip_prefix("sfen").unwrap_or(start).parse()?),
        };
        for word in moves.split_whitespace() {
            game.play(word.parse()?)?;
        }
        Ok(game)
    }
}
