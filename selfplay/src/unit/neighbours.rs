//! Positions a few random moves away from a played one, like those that a search evaluates.

use fastrand::Rng;
use yonabe_engine::Position;

use super::random_move::random_move;

const WALK_PLIES: usize = 5;

/// Offers `keep` positions one to five moves from `parent`, none in check, until it has accepted
/// `count` of them, half with each colour to move. A parent with hardly any neighbours yields fewer.
///
/// Every point of a walk is offered, so a neighbour costs about one move generation.
pub(super) fn offer_neighbours(
    parent: &Position,
    count: u16,
    rng: &mut Rng,
    mut keep: impl FnMut(&Position) -> bool,
) {
    let for_black = count / 2 + u16::from(count % 2 == 1 && rng.bool());
    let mut wanted = [for_black, count - for_black];
    let parent_moves = parent.legal_moves();

    for _ in 0..4 * count {
        let mut position = *parent;
        for ply in 0..WALK_PLIES {
            let mv = match ply {
                0 => random_move(parent, &parent_moves, rng),
                _ => random_move(&position, &position.legal_moves(), rng),
            };
            let Some(mv) = mv else { break };
            position = position.after(mv);

            let still_wanted = &mut wanted[position.side_to_move().index()];
            if *still_wanted > 0 && !position.in_check() && keep(&position) {
                *still_wanted -= 1;
            }
            if wanted == [0, 0] {
                return;
            }
        }
    }
}
