//! Asking the teacher about positions that are not to be stored.

use std::panic::resume_unwind;
use std::thread;

use yonabe_engine::{Nodes, Position};
use yonabe_records::{Label, Origin, Record};
use yonabe_stage::{Cancel, Progress};

use crate::outcome::Outcome;
use crate::settings::MAX_DEPTH;
use crate::{Pool, RelabelError, Settings};

impl Settings {
    /// The same teacher, searching every position for `nodes`.
    pub fn for_analysis(&self, nodes: Nodes) -> Self {
        Self { static_labels: false, depth: Some(MAX_DEPTH), nodes: nodes.0, ..self.clone() }
    }

    /// The same teacher, giving its quickest opinion of every position as it stands.
    pub fn for_glances(&self) -> Self {
        Self { static_labels: true, mirror: false, depth: Some(1), ..self.clone() }
    }
}

impl Pool {
    /// The opinion of up to `at_once` teachers on each position, or `None` where it is of no use.
    pub fn consult(
        &self,
        positions: &[Position],
        at_once: usize,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<Vec<Option<Label>>, RelabelError> {
        // A sibling's label is never moved along the teacher's line.
        let record = |position| Record::unlabelled(position, 0, Origin::Sibling { family: 0 });
        let records: Vec<_> = positions.iter().map(record).collect();
        let asked: Vec<_> = records.iter().flatten().collect();
        let answer = |share| self.with_teacher(|it| it.answer(share, &mut 0, progress, cancel));
        let outcomes: Result<Vec<_>, _> = thread::scope(|scope| {
            let shares = asked.chunks(asked.len().div_ceil(at_once).max(1));
            let threads: Vec<_> = shares.map(|share| scope.spawn(|| answer(share))).collect();
            threads
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic)))
                .collect()
        });
        let mut outcomes = outcomes?.into_iter().flatten();
        let label = |record: Option<Record>| match record.and_then(|_| outcomes.next())? {
            Outcome::Label(label) => Some(label),
            _ => None,
        };
        Ok(records.iter().copied().map(label).collect())
    }
}
