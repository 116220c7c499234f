//! Taking up edited settings.

use yonabe_relabel::{Pool, Settings};
use yonabe_storage::Severity;

use super::Daemon;
use super::planning::Plan;
use super::start::{champion, check_surroundings, remote};
use crate::config::Config;

impl Daemon {
    /// Takes up all of the edited settings, or none.
    pub(super) fn reload(&mut self) {
        let (severity, message) = match self.file.load().and_then(|config| self.adopt(config)) {
            Ok(()) => (Severity::Info, "took up the edited settings".into()),
            Err(error) => (Severity::Warning, format!("kept the old settings: {error:#}")),
        };
        self.announce(severity, None, &message);
        // A lower budget may be the user's answer to a full disk, and so cannot wait for work.
        if let Err(error) = self.make_room().and_then(|_| self.courier.forget_removed_targets()) {
            tracing::warn!("cannot tidy up: {error:#}");
        }
    }

    fn adopt(&mut self, config: Config) -> anyhow::Result<()> {
        check_surroundings(&config, &champion(self.catalogue())?)?;
        let (workers, remote) = (config.workers()?, remote(&self.run, &config)?);
        if config.teacher != self.config.teacher {
            self.hire(&config.teacher)?;
        }
        let old = std::mem::replace(&mut self.config, config);
        (self.workers, self.remote) = (workers, remote);
        self.courier.take_up(self.config.publish.clone());
        if (old.listen, old.low_priority) != (self.config.listen.clone(), self.config.low_priority)
        {
            self.announce(Severity::Warning, None, "`listen` and `low_priority` need a restart");
        }
        Ok(())
    }

    /// Replaces the teacher, if the new one works.
    pub(super) fn hire(&mut self, settings: &Settings) -> anyhow::Result<()> {
        let teachers = Pool::start(settings, &champion(self.catalogue())?, &self.stop)?;
        let old = std::mem::replace(&mut self.teachers, teachers);
        if old.info() != self.teachers.info() {
            self.introduce_teacher();
        }
        Ok(())
    }

    pub(super) fn introduce_teacher(&self) {
        self.announce(Severity::Info, None, &self.teachers.to_string());
        let last = self.catalogue().generations().ok().and_then(|mut all| all.pop());
        let Some((number, Ok(before))) = last.map(|last| (last.number, Plan::of(&last))) else {
            return;
        };
        if !self.teachers.is_same_as(&before.teacher) {
            let message = format!(
                "the teacher, its net or its settings differ from those of generation {number} \
                 ({}); old and new labels will be trained on together",
                before.teacher.name,
            );
            self.announce(Severity::Warning, None, &message);
        }
    }
}
