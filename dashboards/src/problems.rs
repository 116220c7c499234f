//! What is wrong now. The overview, `yonabe status` and the metrics all take it from here.

use std::fs;
use std::time::UNIX_EPOCH;

use serde::Serialize;
use yonabe_storage::{Activity, Catalogue, LiveStatus, Problem, Result, State, Subject, Timestamp};

use crate::explain::problem::{next_step, title};
use crate::language::Language::English;
use crate::source::{Reader, SettingsCheck, Source};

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

/// A run's open problems, the gravest first.
pub fn open_problems(catalogue: &Catalogue, check: SettingsCheck) -> Result<Vec<OpenProblem>> {
    let daemon = LiveStatus::new(catalogue.store().dir()).activity()?;
    load(Source::new(catalogue, Reader::Owner(check))?, daemon.as_ref())
}

/// The daemon opens and clears problems, but a cause can also come or go while none is running.
pub fn load(source: Source, daemon: Option<&Activity>) -> Result<Vec<OpenProblem>> {
    let (catalogue, store) = (source.catalogue, source.catalogue.store());
    let problem = |subject, since, cause| Problem { subject, name: String::new(), since, cause };
    let is_running = daemon.is_some_and(is_running);
    let edited = fs::metadata(store.dir().join("yonabe.toml")).and_then(|file| file.modified());
    let edited = Timestamp::at(edited.unwrap_or(UNIX_EPOCH));
    let wanted = catalogue.wanted()?;

    let mut problems = catalogue.problems()?;
    problems.extend(daemon.and_then(|it| Some(problem(it.problem?, it.since, it.reason.clone()))));
    problems.retain(|it| match it.subject {
        Subject::Settings => is_running || daemon.is_some_and(|last| edited <= last.since),
        Subject::Restart => is_running,
        Subject::Approval => wanted.approved != wanted.latest,
        Subject::Inbox => store.inbox_dir().join("failed").join(&it.name).exists(),
        _ => true,
    });
    if let Reader::Owner(check) = source.reader {
        problems.extend(check(store.dir()).map(|cause| problem(Subject::Settings, edited, cause)));
    }
    problems.sort_by_key(|it| it.subject);
    problems.dedup_by(|a, b| (a.subject, &a.name) == (b.subject, &b.name));
    let explained = |problem: Problem| OpenProblem {
        title: title(English, &problem),
        next_step: next_step(English, problem.subject),
        problem,
    };
    Ok(source.show(problems).into_iter().map(explained).collect())
}

pub const fn is_running(daemon: &Activity) -> bool {
    !matches!(daemon.state, State::Stopped | State::Killed)
}
