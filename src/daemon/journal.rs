//! Telling the user what happens: in the log now, and in the catalogue for the morning.

use yonabe_storage::{Catalogue, LiveStatus, Severity, State, Subject};

/// What a daemon says. A hook or a teacher may print anything that is in its environment, so
/// secrets are hidden first.
#[derive(Clone, Copy)]
pub struct Journal<'a> {
    pub catalogue: &'a Catalogue,
    pub publish: &'a yonabe_publish::Settings,
}

impl Journal<'_> {
    pub fn announce(self, severity: Severity, generation: Option<u32>, message: &str) {
        announce(self.catalogue, severity, generation, &self.publish.secrets().hide(message));
    }

    /// Opens a problem, or gives an open one its newer cause. `name` says which target, anchor or
    /// file, and is otherwise empty. This makes no event: [`announce`](Self::announce) does that.
    pub fn open_problem(self, subject: Subject, name: &str, cause: &str) {
        let cause = self.publish.secrets().hide(cause);
        if let Err(error) = self.catalogue.open_problem(subject, name, &cause) {
            tracing::warn!("`yonabe status` will not list this problem: {error}");
        }
    }

    /// Clears a problem, if it is open. Call it whenever the work that can fail has succeeded.
    pub fn clear_problem(self, subject: Subject, name: &str) {
        self.clear_problems(subject, |open| open == name);
    }

    /// Clears each of a subject's problems whose name `is_over`, such as a removed target's.
    pub fn clear_problems(self, subject: Subject, is_over: impl Fn(&str) -> bool) {
        let cleared = self.catalogue.problems().and_then(|problems| {
            let mut over = problems.iter().filter(|it| it.subject == subject && is_over(&it.name));
            over.try_for_each(|it| self.catalogue.clear_problem(subject, &it.name))
        });
        if let Err(error) = cleared {
            tracing::warn!("`yonabe status` may list a problem that is over: {error}");
        }
    }

    /// Opens a problem if there is a `cause`, and clears it if there is none.
    pub fn set_problem(self, subject: Subject, name: &str, cause: Option<&str>) {
        match cause {
            Some(cause) => self.open_problem(subject, name, cause),
            None => self.clear_problem(subject, name),
        }
    }

    /// Does `work`, which is no stage of a generation, while `yonabe status` says `what` it is.
    pub fn while_reporting<T>(self, what: &str, work: impl FnOnce() -> T) -> T {
        self.report(State::Working, what, None);
        let outcome = work();
        self.report(State::Working, "", None);
        outcome
    }

    /// Tells `yonabe status` what the daemon is doing, and the `problem` that it stops or waits for.
    pub fn report(self, state: State, reason: &str, problem: Option<Subject>) {
        let live = LiveStatus::new(self.catalogue.store().dir());
        if let Err(error) = live.report_with(state, &self.publish.secrets().hide(reason), problem) {
            tracing::warn!("`yonabe status` will be out of date: {error}");
        }
    }
}

/// Logs a message, and keeps it as an event if the disk allows.
pub fn announce(catalogue: &Catalogue, severity: Severity, generation: Option<u32>, message: &str) {
    match severity {
        Severity::Info | Severity::News => tracing::info!("{message}"),
        Severity::Warning => tracing::warn!("{message}"),
        Severity::Error => tracing::error!("{message}"),
    }
    if let Err(error) = catalogue.log(severity, generation, message) {
        tracing::warn!("that is in this log alone: {error}");
    }
}
