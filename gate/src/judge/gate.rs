//! What the gate's steps share.

use std::time::Duration;

use yonabe_engine::{Evaluator, Net, Nodes};
use yonabe_records::EvaluatorId;
use yonabe_selfplay::Control;
use yonabe_storage::{Generation, Pairing, Purpose};

use super::speed::{self, Handicap};
use super::{Arena, GateError, Settings};
use crate::{Contestant, Side, Standing, Terms};

/// Judges a generation's candidate, and rates the champion that results.
///
/// Every step keeps its work in the [`Ledger`](crate::Ledger), and carries on where it was
/// when it is called again after a stop. In order: [`probe`](Self::probe), [`judge`](Self::judge),
/// and once the verdict is recorded, [`play_anchors`](Self::play_anchors) and [`ratings`](crate::ratings).
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    /// The `[gate]` table.
    pub settings: &'a Settings,
    /// The generation, as it is once its candidate has been trained.
    pub generation: &'a Generation,
    /// Where its matches are played.
    pub arena: Arena<'a>,
}

impl Gate<'_> {
    pub(super) fn play(
        &self,
        purpose: Purpose,
        [first, second]: [String; 2],
        allowance: Option<Duration>,
        terms: impl FnOnce() -> Result<Terms, GateError>,
    ) -> Result<(Terms, Standing), GateError> {
        let generation = Some(self.generation.number);
        let pairing = Pairing { generation, purpose, first, second, line: None };
        self.arena.play(&pairing, allowance, terms)
    }

    /// The terms of a match between two evaluators: `nodes` a move for the first, and for the
    /// second as many as `handicap` gives it. Nets of one shape are equally fast by definition.
    pub(super) fn own_terms(
        &self,
        ids: [EvaluatorId; 2],
        nodes: u64,
        handicap: Handicap,
        max_games: u32,
    ) -> Result<Terms, GateError> {
        let [first, second] = &self.arena.ledger.evaluators(ids)?;
        let shape = |evaluator: &Evaluator| evaluator.net().map(Net::shape);
        let mut scaled = nodes;
        if shape(first) != shape(second) {
            let [first, second] = speed::nodes_per_second([first, second], self.arena.cancel)?;
            scaled = handicap.nodes(nodes, second / first);
        }
        Ok(self.terms([own_side(ids[0], nodes), own_side(ids[1], scaled)], max_games))
    }

    /// The terms of a match that decides which of two evaluators visitors should get.
    pub(super) fn test_terms(
        &self,
        ids: [EvaluatorId; 2],
        max_games: u32,
    ) -> Result<Terms, GateError> {
        self.own_terms(ids, self.settings.nodes, Handicap::BrowserAtDepth, max_games)
    }

    /// A generation's matches each get their own seed when they begin.
    pub(super) fn terms(&self, sides: [Side; 2], max_games: u32) -> Terms {
        Terms {
            openings: self.settings.openings.clone(),
            tops_up_openings: self.settings.openings.is_some(),
            ..Terms::new(sides, max_games, self.arena.seed)
        }
    }

    pub(super) fn pair_time_per_node(&self, id: EvaluatorId) -> Result<Duration, GateError> {
        Ok(speed::pair_time_per_node(&self.arena.ledger.evaluator(id)?, self.arena.cancel)?)
    }
}

pub(super) fn own_side(id: EvaluatorId, nodes: u64) -> Side {
    Side::new(Contestant::Own(id), Control::Nodes(Nodes(nodes)))
}
