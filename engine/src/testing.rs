//! Positions for unit tests.

use crate::Position;

/// Every position of `games` seeded random games. Captures are favoured, so hands fill up and
/// kings come under attack.
pub(crate) fn random_positions(games: u64) -> impl Iterator<Item = Position> {
    (0..games).flat_map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let next = move |position: &Position| {
            let moves = position.legal_moves();
            let picks = [rng.choice(moves.iter())?, rng.choice(moves.iter())?];
            let mv =
                picks.into_iter().max_by_key(|&&mv| (position.is_capture(mv), !mv.is_drop()))?;
            Some(position.after(*mv))
        };
        std::iter::successors(Some(Position::start()), next).take(300)
    })
}
