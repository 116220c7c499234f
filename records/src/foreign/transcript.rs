//! What all notations of a game have in common: its moves have to be legal, but for a closing foul.

use std::time::Duration;

use yonabe_engine::{Color, Game, Move, Nodes, Position};

use super::{ForeignGame, Item, ReadError};
use crate::{Ending, GameRecord, PlayedMove, Source, WinReason};

/// Far beyond the longest mating problem, and within what a move number can hold.
pub(super) const MAX_MOVES: usize = 10_000;

/// A way of writing games down.
pub(super) trait Notation {
    /// Whether `line` belongs to the game after `so_far`.
    fn opens_next(&self, line: &str, so_far: &Transcript) -> bool;

    fn read(&mut self, line: &str, transcript: &mut Transcript) -> Result<(), String>;

    /// Completes a game that has no more lines, and forgets it.
    fn close(&mut self, transcript: &mut Transcript) -> Result<(), String>;
}

/// A game, as far as it has been read.
#[derive(Default)]
pub(super) struct Transcript {
    pub(super) players: [String; 2],
    /// `None` until the starting position is settled.
    pub(super) game: Option<Game>,
    pub(super) ending: Option<Ending>,
    times: Vec<Duration>,
    /// Why the last move could not be played, and its line. It may yet turn out to be a foul.
    illegal: Option<(u64, String)>,
    /// What is wrong with the game for good.
    fault: Option<ReadError>,
    /// The line that is being read, or in JKF the move.
    pub(super) line: u64,
}

impl Transcript {
    pub(super) fn of(game: Game) -> Self {
        Self { game: Some(game), ..Self::default() }
    }

    /// Whether its moves have begun, or it has been given up.
    pub(super) fn has_begun(&self) -> bool {
        self.game.is_some() || self.fault.is_some()
    }

    /// Plays the move that `resolve` finds legal. It is given the last move as well.
    pub(super) fn play(
        &mut self,
        resolve: impl FnOnce(&Position, Option<Move>) -> Result<Move, String>,
    ) -> Result<(), String> {
        // The moves after a fault are not for this position, and must not be blamed in its place.
        if self.fault.is_some() {
            return Ok(());
        }
        let game = self.game.as_mut().ok_or("a move comes before the starting position")?;
        if let Some((line, cause)) = self.illegal.take() {
            self.fault = Some(ReadError::Line(line, cause));
        } else if self.ending.is_some() {
            return Err("a move comes after the end of the game".into());
        } else if game.moves().len() == MAX_MOVES {
            return Err(format!("the game has more than {MAX_MOVES} moves"));
        } else {
            let mv = resolve(game.position(), game.moves().last().copied());
            let played = mv.and_then(|mv| game.play(mv).map_err(|error| error.to_string()));
            self.illegal = played.err().map(|cause| (self.line, cause));
        }
        Ok(())
    }

    /// Notes how long the last move took.
    pub(super) fn time(&mut self, time: Duration) {
        let moves = self.game.as_ref().map_or(0, |game| game.moves().len());
        if moves > self.times.len() {
            self.times.resize(moves - 1, Duration::ZERO);
            self.times.push(time);
        }
    }

    /// The side to move after the legal moves.
    pub(super) fn mover(&self) -> Color {
        self.game.as_ref().map_or(Color::Black, |game| game.position().side_to_move())
    }

    /// Takes the record's first word on how the game ended.
    pub(super) fn end(&mut self, ending: Ending) {
        self.ending.get_or_insert(ending);
    }

    /// The record speaks of a foul. If the last move was illegal, that was it.
    pub(super) fn note_foul(&mut self) {
        if self.illegal.take().is_some() {
            self.ending = Some(Ending::Win { winner: !self.mover(), by: WinReason::Foul });
        }
    }

    pub(super) fn finish(mut self) -> Option<Result<Item, ReadError>> {
        let illegal = self.illegal.take().map(|(line, cause)| ReadError::Line(line, cause));
        let fault = illegal.or(self.fault.take());
        fault.map(Err).or_else(|| self.game.is_some().then(|| Ok(self.into_item())))
    }

    pub(super) fn into_item(self) -> Item {
        let game = self.game.unwrap_or_default();
        let times = self.times.into_iter().chain(std::iter::repeat(Duration::ZERO));
        let played = |(&mv, time)| PlayedMove {
            mv,
            source: Source::Imported,
            score: None,
            depth: 0,
            nodes: Nodes(0),
            time,
        };
        let end = game.position();
        let mate = end
            .is_mated()
            .then(|| Ending::Win { winner: !end.side_to_move(), by: WinReason::Mate });
        let stated = self.ending.filter(|ending| *ending != Ending::Unfinished);
        let record = GameRecord {
            start: *game.start(),
            moves: game.moves().iter().zip(times).map(played).collect(),
            ending: stated.or(mate).unwrap_or(Ending::Unfinished),
        };
        Item::Game(Box::new(ForeignGame { players: self.players, record }))
    }
}

/// Cuts lines into games, so that a fault costs one game and no more.
pub(super) struct GameReader {
    notation: Box<dyn Notation>,
    transcript: Transcript,
}

impl GameReader {
    pub(super) fn new(notation: Box<dyn Notation>) -> Self {
        Self { notation, transcript: Transcript::default() }
    }

    /// Reads a line, or with `None` the end of the file. Gives the game that this completes.
    pub(super) fn read_line(
        &mut self,
        line: Option<&(u64, String)>,
    ) -> Option<Result<Item, ReadError>> {
        let mut finished = None;
        if line.is_none_or(|(_, text)| self.notation.opens_next(text, &self.transcript)) {
            self.attempt(|notation, transcript| notation.close(transcript));
            finished = std::mem::take(&mut self.transcript).finish();
        }
        if let Some((number, text)) = line {
            self.transcript.line = *number;
            self.attempt(|notation, transcript| notation.read(text, transcript));
        }
        finished
    }

    /// Lines after a fault are still read, to find where the next game begins.
    fn attempt(
        &mut self,
        work: impl FnOnce(&mut dyn Notation, &mut Transcript) -> Result<(), String>,
    ) {
        let earlier = self.transcript.fault.take();
        let outcome = work(&mut *self.notation, &mut self.transcript);
        let Transcript { fault, illegal, line, .. } = &mut self.transcript;
        if earlier.is_some() {
            (*fault, *illegal) = (earlier, None);
        } else if let Err(cause) = outcome {
            *fault = Some(ReadError::Line(*line, cause));
        }
    }
}
