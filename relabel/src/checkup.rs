//! Trying an outside teacher out, with none of the second chances that it gets at night.

use std::time::Duration;

use yonabe_engine::{Game, Position};
use yonabe_records::{LabelKind, Record};
use yonabe_stage::{Cancel, Silent};
use yonabe_usi::{Engine, Go, Problem};

use crate::outcome::Outcome;
use crate::outside::{OutsideTeacher, meet};
use crate::{RelabelError, Settings};

/// Enough for several confirmed blocks of static labels, and few enough searches for a slow engine.
const STATIC_LABELS: usize = 2_000;
const SEARCH_LABELS: usize = 20;
const ENDLESS_SEARCH: Duration = Duration::from_millis(300);

/// Has the engine that `settings` name label some of `records`, and stop an endless search.
///
/// Its first failure is the error. Otherwise the result is what was odd but would do no harm.
pub fn checkup(
    settings: &Settings,
    records: &[Record],
    cancel: &Cancel,
) -> Result<Vec<String>, RelabelError> {
    let Some(spec) = settings.spec().filter(|_| settings.names_engine()) else {
        return Ok(Vec::new());
    };
    let (engine, identity) = meet(&spec, settings, cancel)?;
    let mut engine = Some(engine);
    let mut teacher = OutsideTeacher {
        spec: &spec,
        engine: &mut engine,
        identity: &identity,
        settings,
        progress: &Silent,
        cancel,
        restarts: None,
    };
    let some = |count: usize| records.iter().step_by(records.len() / count + 1).collect::<Vec<_>>();
    if identity.static_labels {
        teacher.teach(LabelKind::Static, &some(STATIC_LABELS))?;
    }
    let searched = teacher.teach(LabelKind::Search, &some(SEARCH_LABELS))?;
    let dropped = searched.iter().filter(|&&outcome| outcome == Outcome::Unusable).count() as u64;
    if 2 * dropped > searched.len() as u64 {
        return Err(RelabelError::FewLabels { dropped, records: searched.len() as u64 });
    }

    let mut engine = engine.expect("an engine that has not failed is kept");
    let mut oddities = engine.warnings().to_vec();
    if engine.has_garbled() {
        oddities.push("it prints lines that are neither UTF-8 nor Shift_JIS".into());
    }
    if !obeys_stop(&mut engine, cancel)? {
        oddities.push("it ignores `stop`, so a search that runs late costs a restart".into());
    }
    Ok(oddities)
}

fn obeys_stop(engine: &mut Engine, cancel: &Cancel) -> Result<bool, RelabelError> {
    let (game, endless) = (Game::new(Position::start()), Go::Effort { depth: None, nodes: None });
    match engine.search(&game, &endless, ENDLESS_SEARCH, cancel) {
        Err(error) if matches!(error.problem, Problem::Timeout { .. }) => Ok(false),
        answer => Ok(answer.map(|_| true)?),
    }
}
