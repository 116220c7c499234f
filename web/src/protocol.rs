//! The JSON that passes between the worker and the module. `assets/yonabe.d.ts` documents the fields.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use yonabe_engine::{
    BookMove, Centipawns, Color, Game, Info, Limits, Move, Nodes, Repetition, Report, Score,
    TimeLimit,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Request {
    /// The weights come as the attachment.
    Load {
        sha256: String,
        threads: usize,
        #[serde(rename = "hashMiB")]
        hash_mib: usize,
    },
    /// So does a book, whose SHA-256 this is.
    Book(String),
    Position(String),
    Clear,
    Begin(Search),
    /// `slice` is in milliseconds, and `None` for no end.
    Resume {
        slice: Option<f64>,
        stop: bool,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Search {
    movetime: Option<f64>,
    nodes: Option<u64>,
    depth: Option<u8>,
    lines: Option<usize>,
    pub level: Option<u8>,
    /// Whether the book may answer.
    #[serde(default)]
    pub book: bool,
    /// For the book's choice, and a level's.
    #[serde(default)]
    pub seed: u32,
}

impl Search {
    pub(crate) fn limits(&self) -> Limits {
        Limits {
            depth: self.depth,
            nodes: self.nodes.map(Nodes),
            time: self.movetime.map(|time| TimeLimit::Move(milliseconds(time))),
            extra_lines: self.lines.map_or(0, |lines| lines.saturating_sub(1)),
            ..Limits::default()
        }
    }
}

pub(crate) fn milliseconds(count: f64) -> Duration {
    Duration::from_millis(count as u64)
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Reply {
    Done,
    Rules(Rules),
    Progress(Progress),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Rules {
    sfen: String,
    moves: Vec<String>,
    in_check: bool,
    can_declare: bool,
    ending: Option<Ending>,
}

#[derive(Serialize)]
struct Ending {
    reason: &'static str,
    winner: Option<char>,
}

impl Rules {
    pub(crate) fn of(game: &Game) -> Self {
        let position = game.position();
        let (moves, in_check) = (position.legal_moves(), position.in_check());
        let lost =
            |reason, loser: Color| Ending { reason, winner: Some(['w', 'b'][loser.index()]) };
        let ending = match game.repetition() {
            _ if moves.is_empty() => {
                Some(lost(if in_check { "mate" } else { "noMove" }, position.side_to_move()))
            }
            Some(Repetition::Draw) => Some(Ending { reason: "repetition", winner: None }),
            Some(Repetition::PerpetualCheck { loser }) => Some(lost("perpetualCheck", loser)),
            None => None,
        };
        let moves = if ending.is_none() { texts(&moves) } else { Vec::new() };
        Self {
            sfen: position.to_string(),
            moves,
            in_check,
            can_declare: position.can_declare(),
            ending,
        }
    }
}

#[derive(Default, Serialize)]
pub(crate) struct Progress {
    /// Only once the search is over.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
    pub lines: Vec<Line>,
    pub nodes: u64,
    pub time: u64,
    /// Whether the move came from the book.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub book: bool,
}

impl Progress {
    /// `lines` are those that the search has not told of yet. With none, the report's is given.
    pub(crate) fn finished(report: &Report, mut lines: Vec<Line>, time: Duration) -> Self {
        if lines.is_empty() {
            lines.push(Line::new(report.depth, report.score, &report.pv));
        }
        let (choice, time) = (Some(report.choice.to_string()), time.as_millis() as u64);
        Self { choice, lines, nodes: report.nodes.0, time, book: false }
    }
}

impl From<BookMove> for Progress {
    fn from(BookMove { mv, score, .. }: BookMove) -> Self {
        let lines = vec![Line::new(0, score.unwrap_or_default(), &[mv])];
        Self { choice: Some(mv.to_string()), lines, book: true, ..Self::default() }
    }
}

#[derive(Clone, Serialize)]
pub(crate) struct Line {
    depth: u8,
    cp: Option<i32>,
    mate: Option<i32>,
    pv: Vec<String>,
}

impl Line {
    fn new(depth: u8, score: Score, pv: &[Move]) -> Self {
        let cp = (!score.is_mate()).then(|| Centipawns::from(score).0);
        Self { depth, cp, mate: score.mate_plies(), pv: texts(pv) }
    }
}

impl From<&Info<'_>> for Line {
    fn from(info: &Info) -> Self {
        Self::new(info.depth, info.score, info.pv)
    }
}

fn texts(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}
