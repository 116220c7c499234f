//! What is wrong now. The overview, `yonabe status` and the metrics all take it from here.

use std::fs;

use serde::Serialize;
use yonabe_storage::{Activity, Catalogue, Problem, Result, State, Store, Subject, Timestamp};

use crate::explain::problem::{next_step, title};
use crate::language::Language::English;
use crate::source::Reader;

const SETTINGS_FILE: &str = "yonabe.toml";

/// A problem, with what it means and what to do.
#[derive(Clone, Debug, Serialize)]
pub struct OpenProblem {
    /// What it is about, since when, and its cause.
    #[serde(flatten)]
    pub problem: Problem,
    /// What is wrong, in English.
    pub title: String,
    /// What to do, in English.
    pub next_step: &'static str,
}

/// A run's open problems, the gravest first. A run that has not begun has no `catalogue`.
///
/// The daemon opens and clears problems, but a cause can also come or go while none is running.
pub fn load(
    store: &Store,
    catalogue: Option<&Catalogue>,
    daemon: Option<&Activity>,
    reader: Reader,
) -> Result<Vec<OpenProblem>> {
    let problem = |subject, since, cause| Problem { subject, name: String::new(), since, cause };
    let is_running = daemon.is_some_and(is_running);
    let file = fs::metadata(store.dir().join(SETTINGS_FILE));
    let edited = file.and_then(|file| file.modified()).ok().map(Timestamp::at);
    let wanted = catalogue.map(Catalogue::wanted).transpose()?;

    let mut problems = catalogue.map(Catalogue::problems).transpose()?.unwrap_or_default();
    problems.extend(daemon.and_then(|it| Some(problem(it.problem?, it.since, it.reason.clone()))));
    problems.retain(|it| match (it.subject, edited) {
        (Subject::Settings, _) if is_running => true,
        // What the last daemon refused stands until the file is edited or deleted.
        (Subject::Settings, Some(edited)) => daemon.is_some_and(|last| edited <= last.since),
        (Subject::Settings, None) => !it.cause.contains(SETTINGS_FILE),
        (Subject::Restart, _) => is_running,
        (Subject::Approval, _) => wanted.as_ref().is_some_and(|it| it.approved != it.latest),
        (Subject::Inbox, _) => store.inbox_dir().join("failed").join(&it.name).exists(),
        _ => true,
    });
    if let (Reader::Owner(check), Some(edited)) = (reader, edited) {
        // It goes first, since the file may have another mistake by now than the daemon saw.
        problems.splice(..0, check(store.dir()).map(|it| problem(Subject::Settings, edited, it)));
    }
    problems.sort_by_key(|it| it.subject);
    problems.dedup_by(|a, b| (a.subject, &a.name) == (b.subject, &b.name));
    let explained = |problem: Problem| OpenProblem {
        title: title(English, &problem),
        next_step: next_step(English, problem.subject),
        problem,
    };
    Ok(reader.show(problems).into_iter().map(explained).collect())
}

pub const fn is_running(daemon: &Activity) -> bool {
    !matches!(daemon.state, State::Stopped | State::Killed)
}
