//! The gate's work in one generation of a run.

mod anchors;
mod book;
mod challenge;
mod forecast;
mod ledger;
mod settings;
mod speed;
mod verdict;

use std::collections::BTreeMap;
use std::time::Duration;

use yonabe_engine::{Evaluator, Nodes};
use yonabe_selfplay::Control;
use yonabe_stage::Cancelled;
use yonabe_storage::{EvaluatorId, Generation, MatchId, Purpose};

pub use self::anchors::{choose_anchors, ratings};
pub use self::challenge::has_beaten;
pub use self::forecast::longest_test;
pub use self::ledger::{Arena, Ledger};
pub use self::settings::{OutsideAnchor, Settings};
use crate::{Contestant, MatchError, Side, Standing, Terms};

/// Judges a generation's candidate, and rates the champion that results.
///
/// Every step reads the catalogue, writes only through the [`Ledger`], and carries on where it was
/// when it is called again after a stop. In order: [`probe`](Self::probe), [`judge`](Self::judge),
/// and once the verdict is recorded, [`play_anchors`](Self::play_anchors) and [`ratings`].
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    /// The `[gate]` table.
    pub settings: &'a Settings,
    /// The generation, as it is once its candidate has been trained.
    pub generation: &'a Generation,
    /// Where its matches are played.
    pub arena: Arena<'a>,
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
    fn play(
        &self,
        purpose: Purpose,
        names: [String; 2],
        allowance: Option<Duration>,
        terms: impl FnOnce() -> Result<Terms, GateError>,
    ) -> Result<(Terms, Standing), GateError> {
        self.arena.play((Some(self.generation.number), purpose), names, allowance, terms)
    }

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
            let [first, second] = speed::nodes_per_second([first, second], self.arena.cancel)?;
            scaled = (nodes as f64 * second / first).ceil() as u64;
        }
        Ok(self.terms([own_side(ids[0], nodes), own_side(ids[1], scaled)], max_games))
    }

    /// A generation's matches each get their own seed when they begin.
    fn terms(&self, sides: [Side; 2], max_games: u32) -> Terms {
        Terms {
            openings: self.settings.openings.clone(),
            ..Terms::new(sides, max_games, self.arena.seed)
        }
    }

    fn pair_time_per_node(&self, id: EvaluatorId) -> Result<Duration, GateError> {
        Ok(speed::pair_time_per_node(
            &self.arena.catalogue.store().evaluator(id)?,
            self.arena.cancel,
        )?)
    }

    /// What a generation has taken on the clock so far.
    fn seconds_in(&self, generation: u32) -> Result<f64, GateError> {
        Ok(self
            .arena
            .catalogue
            .stage_times(Some(generation))?
            .iter()
            .map(|time| time.wall_seconds)
            .sum())
    }

    fn load(
        &self,
        ids: impl IntoIterator<Item = EvaluatorId>,
    ) -> Result<BTreeMap<EvaluatorId, Evaluator>, GateError> {
        ids.into_iter().map(|id| Ok((id, self.arena.catalogue.store().evaluator(id)?))).collect()
    }
}

fn own_side(id: EvaluatorId, nodes: u64) -> Side {
    Side::new(Contestant::Own(id), Control::Nodes(Nodes(nodes)))
}
