//! The overview's first screen as data, so that `yonabe status` says the same.

use std::path::Path;

use yonabe_storage::{Catalogue, Error, Line, Night, Result, Store};

use crate::language::Language::English;
use crate::problems::OpenProblem;
use crate::source::{Reader, SettingsCheck, Source};
use crate::views::now::Now;
use crate::views::overview::Overview;

/// What the latest night did, and whether to act.
#[derive(Debug)]
pub struct Summary {
    /// The latest night.
    pub night: Option<Night>,
    /// The lines that there is news of.
    pub lines: Vec<Line>,
    /// What is wrong now, the gravest first.
    pub problems: Vec<OpenProblem>,
    /// What to change, if gains have stalled or the last candidate could not be judged.
    pub advice: Option<String>,
}

impl Summary {
    /// That of the run in `dir`, which need not have begun.
    pub fn load(dir: &Path, check: SettingsCheck) -> Result<Self> {
        let reader = Reader::Owner(check);
        let view = match Catalogue::open_read_only(dir) {
            Err(Error::NoRun(_)) => {
                Overview::before_the_run(Now::before_the_run(&Store::new(dir), reader)?)
            }
            catalogue => Overview::load(Source::new(&catalogue?, reader)?)?,
        };
        let advice = view.advice(English).map(|(title, remedy)| format!("{title}. {remedy}"));
        Ok(Self { night: view.now.night, lines: view.lines, problems: view.now.problems, advice })
    }
}
