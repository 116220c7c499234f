//! How games have gone from the positions of the opening.

use std::collections::{HashMap, HashSet};

use yonabe_engine::Position;
use yonabe_records::{GameRecord, GameResult, SymmetricKey};

/// No book goes beyond this move.
pub(crate) const LAST_PLY: u16 = 24;
/// A move has done badly if its share of the points is clearly below this.
const POOR_SHARE: f64 = 0.45;

/// The results of games by the positions that they passed through. A position counts alike however
/// it was reached, and together with its mirror image.
#[derive(Clone, Debug, Default)]
pub struct Results(HashMap<SymmetricKey, Support>);

/// The games through a position, for the side that moved into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Support {
    pub games: u32,
    half_points: u32,
}

impl Results {
    /// Counts a game, if it has moves and a result.
    pub fn add(&mut self, game: &GameRecord) {
        let (mut seen, positions) = (HashSet::new(), game.replay().map(|(position, _)| position));
        for position in positions.take_while(|position| position.ply() <= LAST_PLY + 1) {
            let Some(result) = game.ending.result_for(!position.side_to_move()) else { return };
            let key = SymmetricKey::of(&position);
            if seen.insert(key) {
                let support = self.0.entry(key).or_default();
                support.games += 1;
                support.half_points += (result as i32 - GameResult::Loss as i32) as u32;
            }
        }
    }

    pub(crate) fn of(&self, position: &Position) -> Support {
        self.0.get(&SymmetricKey::of(position)).copied().unwrap_or_default()
    }
}

impl Support {
    /// Whether there are `enough` games, and two standard errors do not show the move to be poor.
    pub(crate) fn holds_up(self, enough: u32) -> bool {
        let games = f64::from(self.games);
        self.games >= enough
            && f64::from(self.half_points) / 2.0 / games + games.sqrt().recip() >= POOR_SHARE
    }
}

#[cfg(test)]
mod tests {
    use yonabe_records::{Item, Reader};

    use super::*;

    fn results(lines: &str) -> Results {
        let mut results = Results::default();
        for item in Reader::new(lines.as_bytes()).unwrap() {
            let Ok(Item::Game(game)) = item else { panic!("{item:?}") };
            results.add(&game.record);
        }
        results
    }

    fn after(moves: &str) -> Position {
        *format!("startpos moves {moves}").parse::<yonabe_engine::Game>().unwrap().position()
    }

    #[test]
    fn transpositions_and_mirror_images_count_together() {
        let mirrored =
            format!("sfen {} moves 3g3f 7c7d 8g8f 2c2d resign", Position::start().mirrored());
        let results = results(&format!(
            "7g7f 3c3d 2g2f 8c8d resign\n2g2f 3c3d 7g7f 8c8d 2f2e resign\n{mirrored}"
        ));
        assert_eq!(results.of(&after("7g7f 3c3d 2g2f")), Support { games: 3, half_points: 2 });
    }

    #[test]
    fn a_move_needs_enough_games_and_not_to_have_lost_too_many() {
        let holds = |games, half_points| Support { games, half_points }.holds_up(12);
        assert_eq!(
            [holds(11, 22), holds(12, 8), holds(12, 2), holds(1000, 800)],
            [false, true, false, false]
        );
    }
}
