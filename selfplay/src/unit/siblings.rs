//! Families of positions one move from a common parent. The gate's probes use them to see whether
//! a net still tells moves apart.

use fastrand::Rng;
use yonabe_engine::{Position, Score};
use yonabe_records::is_reserved;

/// A family of siblings is decided beyond this lead, at which a saturated net goes flat.
pub const DECIDED_LEAD: i32 = 2000;
/// Families in one game, from parents beyond [`DECIDED_LEAD`] and from the others.
const DECIDED_FAMILIES: usize = 6;
const OPEN_FAMILIES: usize = 2;
/// Fewer children than this say little about spread or order.
const MIN_CHILDREN: usize = 8;
const MAX_CHILDREN: usize = 24;

/// A few families from `parents`, the positions of one game with their search scores.
pub(super) fn families(mut parents: Vec<(Position, Score)>, rng: &mut Rng) -> Vec<Vec<Position>> {
    // Next to a mate the evaluation no longer chooses the move.
    parents.retain(|(_, score)| score.mate_plies().is_none());
    rng.shuffle(&mut parents);
    let (decided, open): (Vec<_>, Vec<_>) =
        parents.iter().partition(|(_, score)| score.get().abs() >= DECIDED_LEAD);

    let chosen = decided.iter().take(DECIDED_FAMILIES).chain(open.iter().take(OPEN_FAMILIES));
    chosen
        .map(|(parent, _)| children(parent, rng))
        .filter(|family| family.len() >= MIN_CHILDREN)
        .collect()
}

fn children(parent: &Position, rng: &mut Rng) -> Vec<Position> {
    let mut moves = parent.legal_moves().to_vec();
    rng.shuffle(&mut moves);
    moves
        .into_iter()
        .map(|mv| parent.after(mv))
        .filter(|child| !child.in_check() && !is_reserved(child))
        .take(MAX_CHILDREN)
        .collect()
}
