//! What became of each position, and which answers are fit to be labels.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use yonabe_engine::{Choice, Move, Position, Score};
use yonabe_storage::{Label, LabelKind, Record};
use yonabe_usi::{Answer, Bound};

use crate::RelabelError;

/// How a unit went. Every record of its shard is in one of the first four counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// Records labelled by static evaluation.
    pub static_labels: u64,
    /// Records labelled by search.
    pub search_labels: u64,
    /// Records dropped because the answer was a bound, a special value or had no score.
    pub unusable: u64,
    /// Records dropped because the teacher failed on them repeatedly.
    pub set_aside: u64,
    /// Times that the teacher failed and had to be started again.
    pub restarts: u64,
}

impl Summary {
    /// Records that got a label.
    pub const fn labels(&self) -> u64 {
        self.static_labels + self.search_labels
    }

    /// Records that did not.
    pub const fn dropped(&self) -> u64 {
        self.unusable + self.set_aside
    }

    pub(crate) fn count(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Label(Label { kind: LabelKind::Static, .. }) => &mut self.static_labels,
            Outcome::Label(Label { kind: LabelKind::Search, .. }) => &mut self.search_labels,
            Outcome::Unusable => &mut self.unusable,
            Outcome::SetAside => &mut self.set_aside,
        } += 1;
    }
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        self.static_labels += other.static_labels;
        self.search_labels += other.search_labels;
        self.unusable += other.unusable;
        self.set_aside += other.set_aside;
        self.restarts += other.restarts;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Label(Label),
    Unusable,
    SetAside,
}

impl Outcome {
    pub fn evaluated(score: Option<Score>) -> Self {
        let label = |score| Self::Label(Label { score, best: None, kind: LabelKind::Static });
        score.map_or(Self::Unusable, label)
    }

    pub fn searched(score: Score, best: Option<Move>) -> Self {
        Self::Label(Label { score, best, kind: LabelKind::Search })
    }

    /// The search label of a position that the rules decide. Engines disagree on how to say these.
    pub fn by_the_rules(position: &Position) -> Option<Self> {
        if position.can_declare() {
            return Some(Self::searched(Score::mate_in(1), None));
        }
        position.legal_moves().is_empty().then(|| Self::searched(Score::mated_in(0), None))
    }

    /// The last exact score and the move that goes with it, in a position that the rules leave open.
    pub fn answered(answer: &Answer) -> Self {
        let (Some(score), Some(exact)) = (answer.score(), answer.exact) else {
            return Self::Unusable;
        };
        let ended_on_bound = answer.last.is_some_and(|last| last.bound != Bound::Exact);
        match answer.choice {
            // The move chosen on a bound need not be the one that earned the exact score.
            Choice::Move(_) if ended_on_bound => Self::searched(score, exact.best),
            Choice::Move(best) => Self::searched(score, Some(best)),
            Choice::Resign => Self::searched(score, exact.best),
            // It is playing by another rule than ours.
            Choice::Declare => Self::Unusable,
        }
    }
}

pub(crate) fn unpack(record: &Record) -> Result<Position, RelabelError> {
    let Record { game, ply, .. } = *record;
    let position = record.position.unpack();
    Ok(position.map_err(|cause| RelabelError::BadRecord { game, ply, cause })?.with_ply(ply))
}
