//! The gate's work in one generation of a run.

mod anchors;
mod challenge;
mod forecast;
mod ledger;
mod settings;
mod speed;
mod verdict;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use yonabe_engine::{Evaluator, Nodes};
use yonabe_selfplay::Control;
use yonabe_stage::{Cancel, Cancelled, Progress, Seed};
use yonabe_storage::{Catalogue, EvaluatorId, Generation, MatchId};

pub use self::anchors::{choose_anchors, ratings};
pub use self::challenge::has_beaten;
pub use self::forecast::longest_test;
pub use self::ledger::Ledger;
pub use self::settings::{OutsideAnchor, Settings};
use crate::{Contestant, MatchError, Side, Terms};

/// Judges a generation's candidate, and rates the champion that results.
///
/// Every step reads the catalogue, writes only through the [`Ledger`], and carries on where it was
/// when it is called again after a stop. In order: [`probe`](Self::probe), [`judge`](Self::judge),
/// and once the verdict is recorded, [`play_anchors`](Self::play_anchors) and [`ratings`].
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    /// The `[gate]` table.
    pub settings: &'a Settings,
    /// The run so far.
    pub catalogue: &'a Catalogue,
    /// Where matches are recorded.
    pub ledger: &'a dyn Ledger,
    /// The generation, as it is once its candidate has been trained.
    pub generation: &'a Generation,
    /// The run's seed.
    pub seed: Seed,
    /// The threads that it may keep busy, those of outside engines included.
    pub threads: NonZeroUsize,
    /// Counts games.
    pub progress: &'a dyn Progress,
    /// Stops the step that is under way.
    pub cancel: &'a Cancel,
}

/// Why the gate could not finish a step.
#[derive(Debug, thiserror::Error)]
pub enum GateError {
    /// The run could not be read or written.
    #[error(transparent)]
    Storage(#[from] yonabe_storage::Error),
    /// A match could not go on.
    #[error(transparent)]
    Match(MatchError),
    /// The generation has not been trained, or its net is lost.
    #[error("generation {0} has no candidate to judge")]
    NoCandidate(u32),
    /// A match cannot resume because its stored terms are not understood.
    #[error("the terms of match {} cannot be read ({cause}); finish it with the yonabe that began it", id.0)]
    Terms {
        /// The match.
        id: MatchId,
        /// What is wrong with them.
        cause: serde_json::Error,
    },
    /// The caller asked for a stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<MatchError> for GateError {
    fn from(error: MatchError) -> Self {
        match error {
            MatchError::Cancelled(cancelled) => Self::Cancelled(cancelled),
            error => Self::Match(error),
        }
    }
}

impl Gate<'_> {
    /// The terms of a match between two evaluators: `nodes` a move for the first, and for the
    /// second as many as take the same time. Nets of one shape are equally fast by definition.
    fn own_terms(
        &self,
        ids: [EvaluatorId; 2],
        nodes: u64,
        max_games: u32,
    ) -> Result<Terms, GateError> {
        let evaluators = self.load(ids)?;
        let [first, second] = ids.map(|id| &evaluators[&id]);
        let shape = |evaluator: &Evaluator| match evaluator {
            Evaluator::Handwritten => None,
            Evaluator::Net(net) => Some(net.shape()),
        };
        let mut scaled = nodes;
        if shape(first) != shape(second) {
            let [first, second] = speed::nodes_per_second([first, second], self.cancel)?;
            scaled = (nodes as f64 * second / first).ceil() as u64;
        }
        Ok(self.terms([own_side(ids[0], nodes), own_side(ids[1], scaled)], max_games))
    }

    /// A generation's matches each get their own seed when they begin.
    fn terms(&self, sides: [Side; 2], max_games: u32) -> Terms {
        Terms {
            openings: self.settings.openings.clone(),
            ..Terms::new(sides, max_games, self.seed)
        }
    }

    fn pair_time_per_node(&self, id: EvaluatorId) -> Result<Duration, GateError> {
        Ok(speed::pair_time_per_node(&self.catalogue.store().evaluator(id)?, self.cancel)?)
    }

    /// What a generation has taken on the clock so far.
    fn seconds_in(&self, generation: u32) -> Result<f64, GateError> {
        Ok(self.catalogue.stage_times(Some(generation))?.iter().map(|time| time.wall_seconds).sum())
    }

    fn load(
        &self,
        ids: impl IntoIterator<Item = EvaluatorId>,
    ) -> Result<BTreeMap<EvaluatorId, Evaluator>, GateError> {
        ids.into_iter().map(|id| Ok((id, self.catalogue.store().evaluator(id)?))).collect()
    }
}

fn own_side(id: EvaluatorId, nodes: u64) -> Side {
    Side { contestant: Contestant::Own(id), control: Control::Nodes(Nodes(nodes)) }
}
