//! The opponents that every run has, so that ratings can be compared between runs. They are the
//! shipped net at halving node counts, and the top step is the zero of the scale.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use yonabe_engine::Net;
use yonabe_records::{EvaluatorId, NetId};

use crate::{Elo, Encounter, Pentanomial, fit_ratings};

/// The nodes a move of the top step. A champion gets the same time on every step.
pub(super) const TOP_NODES: u64 = 2_000;

/// The pairs of each step against the next one down, from the top. `docs/gate.md` has the command,
/// which has to be run again when the search, the openings or the shipped net change.
const MEASURED: [Pentanomial; 4] = [
    Pentanomial([0, 1, 25, 0, 74]),
    Pentanomial([3, 0, 20, 1, 76]),
    Pentanomial([1, 0, 37, 2, 60]),
    Pentanomial([5, 1, 44, 1, 49]),
];

pub(super) static SHIPPED: LazyLock<EvaluatorId> = LazyLock::new(|| NetId::of(Net::SHIPPED).into());

/// The shipped net at so many nodes a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step(pub(super) u64);

impl Step {
    pub(super) const TOP: Self = Self(TOP_NODES);

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..=MEASURED.len()).map(|halvings| Self(TOP_NODES >> halvings))
    }

    /// The step against which a player of this Elo scores nearest to a half.
    pub(super) fn nearest(elo: f64) -> Self {
        let heights = ladder_ratings(&[]);
        let gap = |step: &Self| (heights[&step.name()].value - elo).abs();
        Self::all().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(Self::TOP)
    }

    /// Its name in matches. It has the net's id, so that another shipped net makes other players.
    pub(super) fn name(self) -> String {
        match self {
            Self::TOP => SHIPPED.to_string(),
            Self(nodes) => format!("{} at {nodes} nodes", SHIPPED.short()),
        }
    }
}

/// The games that tie the steps to each other. They count in a fit like a run's own, so their
/// error is part of a rating's.
pub(super) fn links() -> impl Iterator<Item = Encounter<String>> {
    let link = |(step, pairs): (Step, _)| Encounter {
        players: [step, Step(step.0 / 2)].map(Step::name),
        pairs,
    };
    Step::all().zip(MEASURED).map(link)
}

/// The ratings of the steps, and of the players that `played` links to them.
pub(super) fn ladder_ratings(played: &[Encounter<String>]) -> BTreeMap<String, Elo> {
    let all: Vec<_> = links().chain(played.iter().cloned()).collect();
    fit_ratings(&all, &Step::TOP.name())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_were_measured_with_the_net_that_is_shipped() {
        assert_eq!(SHIPPED.short(), "ab3974913120", "play the steps' matches again");
    }

    #[test]
    fn a_player_that_is_level_with_a_step_has_its_rating_and_meets_it_next() {
        let (step, pairs) = (Step(500), Pentanomial([20, 0, 60, 0, 20]));
        let ratings = ladder_ratings(&[Encounter { players: ["new".into(), step.name()], pairs }]);
        let (ours, theirs) = (ratings["new"], ratings[&step.name()]);
        assert!(theirs.value < -200.0 && (ours.value - theirs.value).abs() < 0.01);
        assert!(ours.error > theirs.error);
        assert_eq!([ours.value, 900.0, -5000.0].map(Step::nearest), [step, Step::TOP, Step(125)]);
    }
}
