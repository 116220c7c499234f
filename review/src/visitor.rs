//! The engine as a visitor's browser has it: the same session, asked the same questions. A fault
//! on the way from the files to the move, and not only one in the net, shows in a review.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use yonabe_engine::{Centipawns, Choice, Game, Move, Nodes, Score};
use yonabe_records::{BookId, NetId};
use yonabe_stage::Cancel;
use yonabe_web::{Helpers, Session};

use crate::ReviewError;

/// These two are the defaults of `engine.js`.
const HASH_MIB: usize = 16;
const SLICE_MILLISECONDS: u32 = 40;

/// The files that a site serves.
#[derive(Clone, Debug)]
pub struct Served {
    /// The net's.
    pub weights: Vec<u8>,
    /// The opening book's.
    pub book: Option<Vec<u8>>,
}

/// What the engine does in one position.
pub(crate) struct Reply {
    pub choice: Choice,
    pub score: Score,
    /// How it expects the game to go on.
    pub line: Vec<Move>,
    pub milliseconds: u64,
    pub is_from_book: bool,
}

#[derive(Deserialize)]
struct Progress {
    #[serde(rename = "move")]
    choice: Option<String>,
    lines: Vec<Line>,
    time: u64,
    #[serde(default)]
    book: bool,
}

#[derive(Deserialize)]
struct Line {
    cp: Option<i32>,
    mate: Option<i32>,
    pv: Vec<String>,
}

pub(crate) struct Visitor<'a>(Session<'a>);

impl<'a> Visitor<'a> {
    pub(crate) fn arrive(
        Served { weights, book }: &Served,
        helpers: &'a Helpers,
    ) -> Result<Self, ReviewError> {
        let mut visitor = Self(Session::new(clock, helpers));
        let load = json!({ "sha256": NetId::of(weights), "threads": 1, "hashMiB": HASH_MIB });
        visitor.ask::<()>(json!({ "load": load }), weights)?;
        book.iter().try_for_each(|text| visitor.ask(json!({ "book": BookId::of(text) }), text))?;
        Ok(visitor)
    }

    /// In the book, it takes the move that is played most.
    pub(crate) fn reply(
        &mut self,
        game: &Game,
        nodes: Nodes,
        cancel: &Cancel,
    ) -> Result<Reply, ReviewError> {
        self.ask::<IgnoredAny>(json!({ "position": game.to_string() }), &[])?;
        let mut progress: Option<Progress> =
            self.ask(json!({ "begin": { "nodes": nodes.0, "book": true } }), &[])?;
        loop {
            if let Some(Progress { choice: Some(choice), lines, time, book }) = progress {
                let choice =
                    choice.parse().map_err(|error| ReviewError::Engine(format!("{error}")))?;
                let score = lines.first().map_or(Score::ZERO, Line::score);
                let line = lines
                    .iter()
                    .take(1)
                    .flat_map(|it| &it.pv)
                    .map_while(|it| it.parse().ok())
                    .collect();
                return Ok(Reply { choice, score, line, milliseconds: time, is_from_book: book });
            }
            cancel.check()?;
            progress =
                self.ask(json!({ "resume": { "slice": SLICE_MILLISECONDS, "stop": false } }), &[])?;
        }
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        request: Value,
        attachment: &[u8],
    ) -> Result<T, ReviewError> {
        let reply = self.0.answer(request.to_string().as_bytes(), attachment);
        let reply: Result<T, String> =
            serde_json::from_slice(&reply).unwrap_or_else(|it| Err(it.to_string()));
        reply.map_err(ReviewError::Engine)
    }
}

impl Line {
    fn score(&self) -> Score {
        match self.mate {
            Some(plies @ 1..) => Score::mate_in(plies.unsigned_abs()),
            Some(plies) => Score::mated_in(plies.unsigned_abs()),
            None => Centipawns(self.cp.unwrap_or(0)).into(),
        }
    }
}

fn clock() -> Duration {
    static ZERO: LazyLock<Instant> = LazyLock::new(Instant::now);
    ZERO.elapsed()
}
