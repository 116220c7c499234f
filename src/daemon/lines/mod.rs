//! The work on opening lines, from a proposal to a fix. `docs/lines.md` is the manual.
//!
//! Before each generation, [`prepare`] looks for a weak line, measures the lines that are new, and
//! puts their defences in the book. Self-play then gives each its share, the gate tests the
//! candidate in them, and [`score`] says how far the champion has got.

mod bouts;
mod defence;
pub mod focus;
mod scores;
mod search;
mod standing;

use yonabe_book::BuildError;
use yonabe_relabel::RelabelError;
use yonabe_storage::{Generation, Severity};

use super::context::Context;

pub(super) fn prepare(cx: Context) -> anyhow::Result<()> {
    measure_new(cx)?;
    despite_the_teacher(cx, || search::run_if_due(cx))?;
    despite_the_teacher(cx, || defence::add_missing(cx))
}

/// A line that came in the middle of a generation is measured before the gate can replace the
/// champion that it beat.
pub(super) fn measure_new(cx: Context) -> anyhow::Result<()> {
    despite_the_teacher(cx, || scores::measure_new(cx))
}

/// Scores the run's champion in each line, once its `generation` has had its verdict.
pub(super) fn score(cx: Context, generation: &Generation) -> anyhow::Result<()> {
    despite_the_teacher(cx, || scores::update(cx, generation))
}

/// A teacher that labels well may still fail at searches, which must not hold up the training.
/// The next generation tries again.
fn despite_the_teacher(
    cx: Context,
    work: impl FnOnce() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    match work() {
        Err(error) if error.is::<RelabelError>() || error.is::<BuildError>() => {
            cx.cancel.check()?;
            cx.announce(Severity::Warning, None, &format!("the work on lines waits: {error:#}"));
            Ok(())
        }
        outcome => outcome,
    }
}
