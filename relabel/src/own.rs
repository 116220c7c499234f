//! The built-in teacher: the champion, searching.

use yonabe_engine::{Choice, Evaluator, Game, Limits, Nodes, Searcher, Stopwatch};
use yonabe_records::{EvaluatorId, Record};
use yonabe_stage::{Cancel, Progress};

use crate::outcome::{Outcome, unpack};
use crate::{RelabelError, Settings};

/// Searches are shallow, and a small table stays in the processor's cache.
const HASH_MIB: usize = 2;

/// The student, which also teaches when no outside engine is set.
#[derive(Clone)]
pub struct Champion {
    /// How shards name it.
    pub id: EvaluatorId,
    /// The evaluation itself.
    pub evaluator: Evaluator,
}

/// Searches each record in turn, starting from an empty table.
pub(crate) fn search(
    evaluator: &Evaluator,
    settings: &Settings,
    records: &[&Record],
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Vec<Outcome>, RelabelError> {
    let mut searcher = Searcher::new(evaluator.clone(), HASH_MIB);
    let limits = Limits {
        nodes: Some(Nodes(settings.nodes)),
        ..Limits::depth(settings.search_depth(false))
    };
    let label = |record: &&Record| {
        let position = unpack(record)?;
        let outcome = Outcome::by_the_rules(&position).unwrap_or_else(|| {
            let host = Stopwatch::start(|| cancel.is_cancelled());
            let report = searcher.search(&Game::new(position), &limits, &host);
            match report.choice {
                Choice::Move(_) if report.depth > 0 => {
                    Outcome::along(record, &position, report.score, &report.pv)
                }
                _ => Outcome::Unusable,
            }
        });
        cancel.check()?;
        progress.advance(1);
        Ok(outcome)
    };
    records.iter().map(label).collect()
}
