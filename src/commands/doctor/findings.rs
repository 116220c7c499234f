//! What the checks report.

use serde::Serialize;

use crate::output::console::say;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Grade {
    Ok,
    Warning,
    Error,
}

#[derive(Serialize)]
pub(super) struct Finding {
    subject: &'static str,
    pub(super) grade: Grade,
    message: String,
}

/// Findings, which are printed as they come unless they are wanted as JSON.
pub(super) struct Checkup {
    pub(super) findings: Vec<Finding>,
    pub(super) is_quiet: bool,
}

impl Checkup {
    pub(super) fn note(&mut self, subject: &'static str, grade: Grade, message: impl ToString) {
        let message = message.to_string();
        let mark = match grade {
            Grade::Ok => "ok",
            Grade::Warning => "warning",
            Grade::Error => "ERROR",
        };
        if !self.is_quiet {
            say!("{mark:8} {subject:9} {message}");
        }
        self.findings.push(Finding { subject, grade, message });
    }

    /// Runs a check, whose failure is a finding like any other.
    pub(super) fn check<T>(
        &mut self,
        subject: &'static str,
        check: impl FnOnce(Note) -> anyhow::Result<T>,
    ) -> Option<T> {
        let outcome = check(&mut |grade, message| self.note(subject, grade, message));
        outcome.map_err(|error| self.note(subject, Grade::Error, format!("{error:#}"))).ok()
    }
}

/// Where a check puts its findings.
pub(super) type Note<'a> = &'a mut dyn FnMut(Grade, String);
