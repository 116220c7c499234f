//! What a search gives back.

use crate::{Choice, Move, Nodes, Score};

/// What the thread with the worst score has to vote with, for each ply.
const VOTE_BASE: i32 = 20;

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// What to play. It resigns only if there is no legal move.
    pub choice: Choice,
    /// The score of that choice.
    pub score: Score,
    /// The iteration that gave the score.
    pub depth: u8,
    /// The moves made, over all threads.
    pub nodes: Nodes,
    /// The expected line, from the chosen move on.
    pub pv: Vec<Move>,
}

impl Report {
    /// Thread voting: the report to play by, of those that the threads of one search have given.
    /// Each backs its move by its depth and by how far its score is above the worst.
    pub fn by_vote(reports: &[Self]) -> Option<&Self> {
        let searched = || reports.iter().filter(|it| it.depth > 0);
        let worst = searched().map(|it| it.score.get()).min().unwrap_or(0);
        let weight = |it: &Self| (it.score.get() - worst + VOTE_BASE) * i32::from(it.depth);
        let standing = |report: &&Self| {
            let votes: i32 = searched().filter(|it| it.choice == report.choice).map(weight).sum();
            // A mate is proved, so no number of votes counts against it.
            let mate = if report.score.is_mate() { report.score.get() } else { 0 };
            (mate, votes, weight(report))
        };
        searched().rev().max_by_key(standing).or(reports.first())
    }

    pub(super) fn unsearched(choice: Choice, score: Score) -> Self {
        Self { choice, score, depth: 0, nodes: Nodes(0), pv: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_threads_carry_the_vote_unless_one_has_found_a_mate() {
        let report = |mv: &str, score| Report {
            depth: 9,
            ..Report::unsearched(Choice::Move(mv.parse().unwrap()), score)
        };
        let mut reports =
            [("7g7f", 10), ("2g2f", 0), ("2g2f", 5)].map(|(mv, it)| report(mv, Score::eval(it)));
        assert_eq!(Report::by_vote(&reports), Some(&reports[2]));
        reports[0].score = Score::mate_in(5);
        assert_eq!(Report::by_vote(&reports), Some(&reports[0]));
    }
}
