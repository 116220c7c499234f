use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use yonabe_engine::Game;
use yonabe_records::{BookId, EvaluatorId};
use yonabe_selfplay::{Control, Rules};
use yonabe_stage::Seed;
use yonabe_usi::EngineSpec;

use crate::Sprt;

/// Who plays one side of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contestant {
    /// Our own search with this evaluation, in this process.
    Own(EvaluatorId),
    /// An outside engine.
    Usi(EngineSpec),
}

/// A contestant and how much it may think.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    /// Who plays.
    pub contestant: Contestant,
    /// Its allowance.
    pub control: Control,
    /// The opening book that our own search has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub book: Option<BookId>,
    /// The [`Parameters`](yonabe_engine::Parameters) that it has other values for, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, i32>,
}

impl Side {
    /// A side with no book.
    pub const fn new(contestant: Contestant, control: Control) -> Self {
        Self { contestant, control, book: None, parameters: BTreeMap::new() }
    }
}

/// Everything that decides a match's games, for both sides. It is stored with the match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    /// Results are told from the view of the first, who is Black in the first game of each pair.
    pub sides: [Side; 2],
    /// The most games to play, scored or not. An odd number is rounded up to whole pairs.
    pub max_games: u32,
    /// A test that can end the match sooner.
    pub sprt: Option<Sprt>,
    /// The user's opening file. Without one, games start from the positions of the first side's
    /// book, which is where a book makes its difference, or else from openings made from the seed.
    pub openings: Option<PathBuf>,
    /// Whether made openings follow the file's. Otherwise the match ends with the file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tops_up_openings: bool,
    /// A line whose held-out starts take the place of all those, as the argument of USI's `position`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
    /// Whether games start from only those of a book's positions that the other side's lacks, or
    /// has other moves for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_book_changes: bool,
    /// Makes the openings, or shuffles the file's.
    pub seed: Seed,
    /// The size of our own search's transposition table.
    pub hash_mib: usize,
    /// A game of this many moves is drawn. No game is adjudicated before that.
    pub max_plies: u16,
    /// How far a timed move may overstep before that is a fault.
    pub time_margin_ms: u64,
}

impl Terms {
    /// A match of `max_games` from made openings, under the usual rules.
    pub fn new(sides: [Side; 2], max_games: u32, seed: Seed) -> Self {
        // A table far larger than the search only costs cache misses and time to clear.
        let is_small = |side: &Side| side.control.node_cap().0 <= 10_000;
        let Rules { max_plies, time_margin, .. } = Rules::new(sides[0].control);
        Self {
            hash_mib: if sides.iter().all(is_small) { 2 } else { 16 },
            time_margin_ms: time_margin.as_millis() as u64,
            sprt: None,
            openings: None,
            tops_up_openings: false,
            line: None,
            only_book_changes: false,
            sides,
            max_games,
            seed,
            max_plies,
        }
    }

    /// The same match from the held-out starts of the line with these `moves`.
    pub fn in_line(self, moves: &Game) -> Self {
        Self { line: Some(moves.to_string()), openings: None, tops_up_openings: false, ..self }
    }

    /// The rules of a game in which `sides[black]` is Black.
    pub(super) fn rules(&self, black: usize) -> Rules {
        Rules {
            controls: [black, 1 - black].map(|side| self.sides[side].control),
            time_margin: Duration::from_millis(self.time_margin_ms),
            max_plies: self.max_plies,
            adjudication: None,
        }
    }

    pub(super) fn max_pairs(&self) -> u32 {
        self.max_games.div_ceil(2)
    }
}

/// A net's short id, or an engine's command and options.
impl fmt::Display for Contestant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own(evaluator) => f.write_str(&evaluator.short()),
            Self::Usi(EngineSpec { command, options }) => {
                f.write_str(command)?;
                options.iter().try_for_each(|option| write!(f, " {option}"))
            }
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let book = self.book.map(|id| format!(", book {}", id.short())).unwrap_or_default();
        write!(f, "{} ({}{book})", self.contestant, self.control)
    }
}
