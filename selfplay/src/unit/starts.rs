//! Games that start from given positions, in place of an opening.

use serde::{Deserialize, Serialize};
use yonabe_engine::{Game, Position, PositionError};
use yonabe_stage::Seed;

use super::random_move::random_move;

/// Up to this many random moves come first, or all games from one position would go alike.
const MOST_RANDOM_MOVES: usize = 3;

/// Positions that some of a unit's games start from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Starts {
    /// The positions, each with both kings.
    pub sfens: Vec<String>,
    /// The share of the games that start from one, if there are any.
    pub share: f64,
}

impl Starts {
    /// The beginning of a game, unless chance gives it an opening as usual.
    pub(super) fn draw(&self, seed: Seed) -> Result<Option<Game>, PositionError> {
        let mut rng = seed.rng();
        let Some(sfen) = rng.choice(&self.sfens).filter(|_| rng.f64() < self.share) else {
            return Ok(None);
        };
        let start: Position = sfen.parse()?;
        start.pack().ok_or(PositionError::Malformed("a game needs both kings"))?;
        let mut game = Game::new(start);
        for _ in 0..rng.usize(..=MOST_RANDOM_MOVES) {
            let position = *game.position();
            let mut moves = position.legal_moves().to_vec();
            moves.retain(|&mv| position.see(mv, 0));
            let Some(mv) = random_move(&position, &moves, &mut rng) else { break };
            game.play(mv).expect("it was generated");
        }
        Ok(Some(game))
    }
}
