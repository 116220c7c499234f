//! From a champion to the sites. The courier does the carrying, on a thread of its own.

use yonabe_gate::has_beaten;
use yonabe_storage::{Generation, Severity, VerdictKind};

use super::Daemon;

impl Daemon {
    pub(super) fn publish(&self, generation: &Generation) -> anyhow::Result<()> {
        self.courier.publish_own_site()?;
        let is_promoted =
            generation.verdict.as_ref().is_some_and(|it| it.kind == VerdictKind::Promoted);
        if is_promoted && self.config.publish.approval {
            let message = "the new champion waits for `yonabe publish`";
            self.announce(Severity::News, Some(generation.number), message);
        }
        self.challenge_rivals(generation)
    }

    /// A report that fails is no reason to stop learning.
    pub(super) fn write_report(&self) {
        let folder = self.store().site_dir().join("report");
        if self.config.publish.report
            && let Err(error) = yonabe_dashboards::write_report(self.catalogue(), &folder)
        {
            self.announce(Severity::Warning, None, &format!("no report was written: {error}"));
        }
    }

    fn challenge_rivals(&self, generation: &Generation) -> anyhow::Result<()> {
        let targets = &self.config.publish.targets;
        for delivery in self.catalogue().deliveries()? {
            let is_current = targets.iter().any(|target| target.name == delivery.target);
            let Some(rival) = delivery.rival.filter(|_| is_current) else { continue };
            let meter = self.meter(generation, None, "games");
            let standing = self.gate_for(generation, &meter).challenge(rival)?;
            let has_won = has_beaten(self.catalogue(), rival)?;
            if let Some(standing) = standing {
                let (deed, name) =
                    (if has_won { "has beaten" } else { "has not beaten" }, &delivery.target);
                let message = format!(
                    "the champion {deed} {}, the net on {name} ({standing})",
                    rival.short()
                );
                self.announce(Severity::Info, Some(generation.number), &message);
            }
            if has_won {
                self.catalogue().hasten(&delivery.target, false)?;
            }
        }
        Ok(())
    }
}
