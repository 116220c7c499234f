//! The run's teacher, and its student.

use yonabe_relabel::{Champion, Pool};
use yonabe_storage::{Catalogue, Severity};

use super::Journal;
use super::plan::Plan;

/// The run's champion, loaded.
pub fn champion(catalogue: &Catalogue) -> anyhow::Result<Champion> {
    let id = catalogue.champion()?;
    Ok(Champion { id, evaluator: catalogue.store().evaluator(id)? })
}

/// Says who teaches, and whether that has changed since the last generation.
pub(super) fn introduce(teachers: &Pool, journal: Journal) -> anyhow::Result<()> {
    journal.announce(Severity::Info, None, &teachers.to_string());
    let Some(last) = journal.catalogue.generations_until(u32::MAX, 1)?.pop() else { return Ok(()) };
    let (number, before) = (last.number, Plan::of(&last).map(|plan| plan.teacher));
    if let Some(before) = before.ok().filter(|before| !teachers.is_same_as(before)) {
        let message = format!(
            "the teacher, its net or its settings differ from those of generation {number} \
             ({}); old and new labels will be trained on together",
            before.name,
        );
        journal.announce(Severity::Warning, None, &message);
    }
    Ok(())
}
