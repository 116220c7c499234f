//! How a candidate does where the user's own games went wrong.

use serde::Serialize;
use yonabe_engine::{Evaluator, Game, Limits, Nodes, Searcher, Stopwatch};
use yonabe_records::{Origin, Record};
use yonabe_stage::{Cancel, Cancelled};
use yonabe_storage::Blunder;

use super::holdout::labelled;
use super::summary::mean;

const HASH_MIB: usize = 16;

/// A candidate on the blunders that reviews have found. These positions are trained on, so this
/// shows whether a lesson has been learnt, and never vetoes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Lessons {
    /// Its mean distance from the teacher's labels, over every move in and after the blunders.
    pub error: f64,
    /// The champion's.
    pub champions_error: f64,
    /// How many of the blunders it was faced with.
    pub blunders: usize,
    /// How many of those it played again.
    pub repeated: usize,
}

impl Lessons {
    /// `records` are those of the reviews' shards. Without any that are labelled, it is `None`.
    pub(crate) fn read(
        rivals: [&Evaluator; 2],
        records: &[Record],
        blunders: &[Blunder],
        nodes: Nodes,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Cancelled> {
        let siblings =
            records.iter().filter(|record| matches!(record.origin, Origin::Sibling { .. }));
        let positions: Vec<_> = siblings.filter_map(labelled).collect();
        let [Some(error), Some(champions_error)] = rivals.map(|evaluator| {
            let miss =
                |(at, label): &(_, f64)| (f64::from(evaluator.evaluate(at).get()) - label).abs();
            mean(&positions.iter().map(miss).collect::<Vec<_>>())
        }) else {
            return Ok(None);
        };
        let mut searcher = Searcher::new(rivals[0].clone(), HASH_MIB);
        let is_repeated = |blunder: &&Blunder| {
            searcher.clear();
            let host = Stopwatch::start(|| cancel.is_cancelled());
            let choice = |game: Game| searcher.search(&game, &Limits::nodes(nodes), &host).choice;
            blunder.sfen.parse().map(choice).is_ok_and(|choice| choice.to_string() == blunder.mv)
        };
        let repeated = blunders.iter().filter(is_repeated).count();
        cancel
            .check()
            .map(|()| Some(Self { error, champions_error, blunders: blunders.len(), repeated }))
    }
}
