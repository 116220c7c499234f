//! The player of self-play games.

use fastrand::Rng;
use yonabe_engine::{Choice, Evaluator, Game};
use yonabe_stage::{Cancel, Seed};
use yonabe_storage::Source;

use super::random_move::random_move;
use crate::{Decision, OwnPlayer, Player, PlayerError, Turn};

/// Ample for searches of a few hundred nodes, and quick to clear.
const HASH_MIB: usize = 1;

/// Our own search, which now and then moves at random, to reach positions that it would avoid.
pub(super) struct Explorer {
    player: OwnPlayer,
    random_move_share: f64,
    rng: Rng,
}

impl Explorer {
    pub(super) fn new(evaluator: Evaluator, random_move_share: f64, seed: Seed) -> Self {
        Self { player: OwnPlayer::new(evaluator, HASH_MIB), random_move_share, rng: seed.rng() }
    }
}

impl Player for Explorer {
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
        if self.rng.f64() < self.random_move_share
            && let Some(mv) = random_move(position, &position.legal_moves(), &mut self.rng)
        {
            return Ok(Decision::bare(Choice::Move(mv), Source::Random));
        }
        self.player.choose(game, turn, cancel)
    }
}
