//! What became of each position, and which answers are fit to be labels.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use yonabe_engine::{Choice, Move, PackedSfen, Position, Score};
use yonabe_records::{Label, LabelKind, Origin, Record, is_reserved};
use yonabe_usi::{Answer, Bound};

use crate::{RelabelError, Rescaling, Settings};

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
            Outcome::Label(_) | Outcome::Farther { .. } => &mut self.search_labels,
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
    /// The label is for a quiet position farther along the teacher's line.
    Farther {
        position: PackedSfen,
        ply: u16,
        label: Label,
    },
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

    /// The last exact score and the line that goes with it, for a `record` that the rules leave open.
    pub fn answered(record: &Record, position: &Position, answer: &Answer) -> Self {
        let (Some(score), Some(exact)) = (answer.score(), &answer.exact) else {
            return Self::Unusable;
        };
        let ended_on_bound = answer.last.as_ref().is_some_and(|last| last.bound != Bound::Exact);
        match answer.choice {
            // It is playing by another rule than ours.
            Choice::Declare => Self::Unusable,
            // The move chosen on a bound need not be the one that earned the exact score.
            Choice::Move(best) if !ended_on_bound && exact.line.first() != Some(&best) => {
                Self::along(record, position, score, &[best])
            }
            _ => Self::along(record, position, score, &exact.line),
        }
    }

    /// A search's `score` and `line`. No static evaluation can foresee an exchange, so if the line
    /// opens with one, the score goes to the position after it. A sibling has to stay as it is.
    pub fn along(record: &Record, position: &Position, score: Score, line: &[Move]) -> Self {
        let may_move = !score.is_mate() && !matches!(record.origin, Origin::Sibling { .. });
        let Some((quiet, plies @ 1..)) = may_move.then(|| settle(position, line)).flatten() else {
            return Self::searched(score, line.first().copied());
        };
        let best = line.get(plies).copied().filter(|&mv| quiet.is_legal(mv));
        let score = if plies % 2 == 0 { score } else { -score };
        Self::Farther {
            position: quiet.pack().expect("legal moves take no king"),
            ply: quiet.ply(),
            label: Label { score, best, kind: LabelKind::Search },
        }
    }

    pub fn rescale(&mut self, rescaling: Rescaling) {
        if let Self::Label(label) | Self::Farther { label, .. } = self {
            label.score = rescaling.apply(label.score);
        }
    }

    /// `record` as this outcome leaves it, unless it is dropped.
    pub fn apply(self, record: &Record) -> Option<Record> {
        match self {
            Self::Label(label) => Some(Record { label: Some(label), ..*record }),
            Self::Farther { position, ply, label } => {
                let origin = Origin::Neighbour;
                Some(Record { position, ply, origin, label: Some(label), ..*record })
            }
            Self::Unusable | Self::SetAside => None,
        }
    }
}

/// The first quiet position on `line` and how many plies along it is, if that may be trained on.
fn settle(start: &Position, line: &[Move]) -> Option<(Position, usize)> {
    let (mut position, mut plies) = (*start, 0);
    while let Some(&mv) = line.get(plies).filter(|&&mv| position.is_legal(mv))
        && (position.in_check() || position.is_capture(mv))
    {
        (position, plies) = (position.after(mv), plies + 1);
    }
    // An engine may cut its line short, in the middle of the exchange.
    let wins_material = |&mv: &Move| position.is_capture(mv) && position.see(mv, 1);
    let is_cut_short = || plies == line.len() && position.legal_moves().iter().any(wins_material);
    let is_fit = !position.in_check() && !is_reserved(&position) && !is_cut_short();
    is_fit.then_some((position, plies))
}

pub(crate) fn unpack(record: &Record) -> Result<Position, RelabelError> {
    let Record { game, ply, .. } = *record;
    let position = record.position.unpack();
    Ok(position.map_err(|cause| RelabelError::BadRecord { game, ply, cause })?.with_ply(ply))
}

/// The position that is evaluated for `record`.
///
/// No net scores both wings quite alike. A student that hears of both learns the mean, which has
/// less noise than either. Siblings are for comparing it with the teacher.
pub(crate) fn shown(record: &Record, settings: &Settings) -> Result<Position, RelabelError> {
    let position = unpack(record)?;
    let may_mirror = settings.mirror && !matches!(record.origin, Origin::Sibling { .. });
    Ok(if may_mirror && position.key() % 2 == 1 { position.mirrored() } else { position })
}
