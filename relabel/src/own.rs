//! Teaching in this process: by the champion's search, or by a net from a file.

use yonabe_engine::{Choice, Evaluator, Game, Limits, Nodes, Score, Searcher, Stopwatch};
use yonabe_records::{EvaluatorId, Record};
use yonabe_stage::{Cancel, Progress};

use crate::outcome::{Outcome, shown, unpack};
use crate::{RelabelError, Settings};

/// Searches are shallow, and a small table stays in the processor's cache.
const HASH_MIB: usize = 2;
/// How many static labels are made between looks for a stop.
const BLOCK: usize = 4096;

/// The student, which also teaches when no teacher is set; or a net that teaches.
#[derive(Clone)]
pub struct Champion {
    /// How shards name it.
    pub id: EvaluatorId,
    /// The evaluation itself.
    pub evaluator: Evaluator,
}

/// Evaluates each record as it stands. A static label leaves threats out, as the trainer expects.
pub(crate) fn evaluate(
    evaluator: &Evaluator,
    settings: &Settings,
    records: &[&Record],
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Vec<Outcome>, RelabelError> {
    let (evaluator, mut outcomes) =
        (evaluator.without_threats(), Vec::with_capacity(records.len()));
    for block in records.chunks(BLOCK) {
        cancel.check()?;
        for record in block {
            let score = evaluator.evaluate(&shown(record, settings)?);
            // As from an engine, a score at the limit is no evaluation.
            outcomes
                .push(Outcome::evaluated((score.get().abs() < Score::MAX_EVAL).then_some(score)));
        }
        progress.advance(block.len() as u64);
    }
    Ok(outcomes)
}

/// Searches each record in turn, starting from an empty table.
pub(crate) fn search(
    evaluator: &Evaluator,
    (settings, has_static_labels): (&Settings, bool),
    records: &[&Record],
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Vec<Outcome>, RelabelError> {
    let mut searcher = Searcher::new(evaluator.clone(), HASH_MIB);
    let limits = Limits {
        nodes: Some(Nodes(settings.nodes)),
        ..Limits::depth(settings.search_depth(has_static_labels))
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
