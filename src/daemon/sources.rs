//! Leaving out labels that have done nothing but harm.

use yonabe_records::TeacherInfo;
use yonabe_storage::{LabelSource, Severity};

use super::context::Context;
use super::lineage::lead;

/// A candidate that is this many standard errors behind has clearly lost.
const CLEAR_LOSS: f64 = -2.0;

/// Drops each former teacher, and each import, whose every candidate clearly lost.
pub(super) fn drop_harmful(cx: Context, teacher: &TeacherInfo) -> anyhow::Result<()> {
    for source in cx.catalogue.sources()? {
        let is_teaching =
            source.name == teacher.name && source.fingerprint.as_deref() == teacher.fingerprint();
        if source.labels > 0 && !is_teaching && !source.is_restored && has_only_lost(cx, &source)? {
            cx.catalogue.drop_source(&source)?;
            let LabelSource { number, name, .. } = source;
            let message = format!(
                "dropped the labels of {name}, since every candidate that they were new to \
                 clearly lost; `yonabe sources --restore {number}` takes them back"
            );
            cx.announce(Severity::Info, None, &message);
        }
    }
    Ok(())
}

fn has_only_lost(cx: Context, source: &LabelSource) -> anyhow::Result<bool> {
    let mut has_lost = false;
    for &number in &source.generations {
        let generation = cx.catalogue.generation(number)?.filter(|it| it.verdict.is_some());
        let Some(generation) = generation else { continue };
        has_lost = lead(cx.catalogue, &generation)?.is_some_and(|lead| lead < CLEAR_LOSS);
        if !has_lost {
            break;
        }
    }
    Ok(has_lost)
}
