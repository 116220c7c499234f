//! Games that start from a line, and give more positions where it matters.

use serde::{Deserialize, Serialize};
use yonabe_engine::Game;
use yonabe_stage::{Cancel, Seed};

use super::{Settings, UnitError};
use crate::{Line, OpeningUse};

/// For this many moves after a line's start, a game still has the line's character.
const CLOSE_PLIES: u16 = 32;
/// More scattering than this would take that character from a neighbour.
const CLOSE_SCATTER: u8 = 4;

/// The lines that some of a unit's games start from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Focus {
    /// Each as the argument of USI's `position`, with the share of the games that it gets.
    pub lines: Vec<(String, f64)>,
    /// How many times the usual neighbours a position gets early in such a game.
    pub density: u16,
}

/// A [`Focus`] that is ready to be drawn from.
pub(super) struct Lines(Vec<(Line, f64)>);

impl Lines {
    pub(super) fn new(focus: &Focus, cancel: &Cancel) -> Result<Self, UnitError> {
        let line =
            |(moves, share): &(String, f64)| Ok((Line::new(moves.parse()?, cancel)?, *share));
        focus.lines.iter().map(line).collect::<Result<_, _>>().map(Self)
    }

    /// The beginning of a game, unless chance gives it an opening as usual.
    pub(super) fn draw(&self, seed: Seed, cancel: &Cancel) -> Result<Option<Game>, UnitError> {
        let mut luck = seed.rng().f64();
        let drawn = self.0.iter().find(|(_, share)| {
            luck -= share;
            luck < 0.0
        });
        let start = |line: &Line| line.start(OpeningUse::SelfPlay, seed.derive("start", 0), cancel);
        Ok(drawn.map(|(line, _)| start(line)).transpose()?)
    }
}

/// The moves of one game whose positions get more neighbours, and less scattered ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Emphasis {
    before_ply: u16,
    density: u16,
}

impl Emphasis {
    pub(super) fn after(start: &Game, focus: &Focus) -> Self {
        let before_ply = start.position().ply().saturating_add(CLOSE_PLIES);
        Self { before_ply, density: focus.density }
    }

    pub(super) fn neighbours(self, ply: u16, settings: &Settings) -> usize {
        let density = if ply < self.before_ply { self.density } else { 1 };
        usize::from(settings.neighbours) * usize::from(density)
    }

    pub(super) fn scatter(self, ply: u16, settings: &Settings) -> u8 {
        if ply < self.before_ply { settings.scatter.min(CLOSE_SCATTER) } else { settings.scatter }
    }
}
