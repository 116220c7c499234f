//! How much of self-play each line gets.

use serde::{Deserialize, Serialize};
use yonabe_selfplay::Focus;
use yonabe_storage::{Catalogue, Line, LineState};

use crate::daemon::curriculum::Curriculum;

/// The weight of an open line that nobody has named, where a named one has 1.
const UNNAMED: f64 = 1.0 / 3.0;
/// That of a named line that is fixed, so that it stays so.
const FIXED: f64 = 2.0 / 3.0;
/// Early in a line's games, a position gets this many times the neighbours for the teacher to label.
const DENSITY: u16 = 3;

/// A line's part in one generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub line: u32,
    /// Of the self-play games.
    pub share: f64,
}

/// Whether the run plays games in a line.
pub(super) fn is_followed(line: &Line) -> bool {
    weight(line) > 0.0
}

fn weight(line: &Line) -> f64 {
    match (line.name.is_some(), line.state) {
        (true, LineState::Fixed) => FIXED,
        (true, _) => 1.0,
        (false, _) if line.is_open() => UNNAMED,
        (false, _) => 0.0,
    }
}

/// However many lines there are, they get no more than `most` together.
pub fn shares(lines: &[Line], most: f64) -> Vec<Share> {
    let total = lines.iter().map(weight).sum::<f64>().max(1.0);
    let share = |line: &Line| Share { line: line.id, share: most * weight(line) / total };
    lines.iter().map(share).filter(|it| it.share > 0.0).collect()
}

/// What a unit of self-play is told. A line that has been removed meanwhile is left out.
pub fn of(
    catalogue: &Catalogue,
    shares: &[Share],
    curriculum: &Curriculum,
) -> anyhow::Result<Focus> {
    let mut lines = Vec::new();
    for &Share { line, share } in shares {
        lines.extend(catalogue.line(line)?.map(|line| (line.moves.to_string(), share)));
    }
    // More of the champion's own scores would only hold it to what it thinks already.
    Ok(Focus { lines, density: if curriculum.is_of_own_games() { 1 } else { DENSITY } })
}

#[cfg(test)]
mod tests {
    use yonabe_storage::{EngineSide, LineOrigin, Timestamp};

    use super::*;

    fn percents(lines: &[(bool, LineState)]) -> Vec<(u32, f64)> {
        let line = |(id, &(is_named, state)): (u32, &(bool, LineState))| Line {
            id,
            name: is_named.then(|| id.to_string()),
            moves: Default::default(),
            side: EngineSide::White,
            origin: LineOrigin::User,
            review: None,
            added: Timestamp::now(),
            after_generation: 0,
            state,
            is_live: false,
            defence: None,
            scores: Vec::new(),
        };
        let lines: Vec<_> = (1..).zip(lines).map(line).collect();
        shares(&lines, 0.3).iter().map(|it| (it.line, (100.0 * it.share).round())).collect()
    }

    #[test]
    fn weak_lines_get_the_most_and_all_together_leave_the_rest_its_share() {
        use LineState::*;
        assert_eq!(percents(&[(true, Weak)]), [(1, 30.0)]);
        assert_eq!(percents(&[(false, Better)]), [(1, 10.0)]);
        assert_eq!(percents(&[(true, Fixed), (true, Weak)]), [(1, 12.0), (2, 18.0)]);
        assert_eq!(percents(&[Proposed, Cleared, Fixed, Shelved].map(|it| (false, it))), []);
    }
}
