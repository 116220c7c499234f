//! The player of self-play games.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use fastrand::Rng;
use yonabe_engine::{Choice, Evaluator, Game, Host, Position};
use yonabe_records::Source;
use yonabe_stage::{Cancel, Seed};

use super::Settings;
use super::focus::Emphasis;
use super::random_move::random_move;
use crate::{Decision, OwnPlayer, Player, PlayerError, Turn};

/// Ample for searches of a few hundred nodes, and quick to clear.
const HASH_MIB: usize = 1;

/// Some of the positions that a game's searches evaluated, by the number of the move searched for.
pub(super) type Visits = HashMap<u16, Vec<Position>>;

/// Our own search, which now and then moves at random, to reach positions that it would avoid.
pub(super) struct Explorer<'a> {
    player: OwnPlayer,
    settings: &'a Settings,
    rng: Rng,
    pub(super) visits: Visits,
    /// That of the game under way.
    pub(super) emphasis: Emphasis,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(evaluator: Evaluator, settings: &'a Settings, seed: Seed) -> Self {
        let player = OwnPlayer::new(evaluator, HASH_MIB);
        Self {
            player,
            settings,
            rng: seed.rng(),
            visits: Visits::new(),
            emphasis: Emphasis::default(),
        }
    }
}

impl Player for Explorer<'_> {
    fn new_game(&mut self, cancel: &Cancel) -> Result<(), PlayerError> {
        self.player.new_game(cancel)
    }

    fn choose(
        &mut self,
        game: &Game,
        turn: &Turn,
        cancel: &Cancel,
    ) -> Result<Decision, PlayerError> {
        let position = game.position();
        if self.rng.f64() < self.settings.random_move_share
            && let Some(mv) = random_move(position, &position.legal_moves(), &mut self.rng)
        {
            return Ok(Decision::bare(Choice::Move(mv), Source::Random));
        }
        let size = self.emphasis.neighbours(position.ply(), self.settings);
        let reservoir = Reservoir::new(size, self.rng.fork()).into();
        let host = Onlooker { cancel, reservoir };
        let report = self.player.search_under(&host, game, turn.own, cancel)?;
        self.visits.insert(position.ply(), host.reservoir.into_inner().kept);
        Ok(report.into())
    }
}

/// Watches a search that is limited by nodes.
struct Onlooker<'a> {
    cancel: &'a Cancel,
    reservoir: RefCell<Reservoir>,
}

impl Host for Onlooker<'_> {
    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn should_stop(&self) -> bool {
        self.cancel.is_cancelled()
    }

    fn observe(&self, position: &Position) {
        self.reservoir.borrow_mut().offer(position);
    }
}

/// A fair sample of a stream whose length is not known.
struct Reservoir {
    size: usize,
    offered: u64,
    kept: Vec<Position>,
    rng: Rng,
}

impl Reservoir {
    fn new(size: usize, rng: Rng) -> Self {
        Self { size, offered: 0, kept: Vec::with_capacity(size), rng }
    }

    fn offer(&mut self, position: &Position) {
        self.offered += 1;
        if self.kept.len() < self.size {
            self.kept.push(*position);
        } else if let Some(place) = self.kept.get_mut(self.rng.u64(..self.offered) as usize) {
            *place = *position;
        }
    }
}
