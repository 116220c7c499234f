//! From a champion to the site.

use yonabe_publish::Site;
use yonabe_storage::{EvaluatorId, Severity};

use super::Daemon;

/// The name of the run's own site among the targets.
const OWN_SITE: &str = "site";

impl Daemon {
    /// Makes the site serve the champion, if it does not already. A failure is reported and tried
    /// again after the next gate, since it is no reason to stop learning.
    pub(super) fn publish(&self) -> anyhow::Result<()> {
        let EvaluatorId::Net(id) = self.catalogue().champion()? else { return Ok(()) };
        let born = self
            .catalogue()
            .nets()?
            .into_iter()
            .find(|net| net.id == id)
            .and_then(|net| net.generation);
        let site = Site::new(self.store().site_dir());
        let outcome = site.publish(&self.store().net_bytes(id)?, born.unwrap_or(0));

        let was_live = self
            .catalogue()
            .published()?
            .iter()
            .any(|live| live.target == OWN_SITE && live.net == id);
        match outcome {
            Ok(_) if was_live => Ok(()),
            Ok(_) => {
                self.catalogue().record_publication(id, OWN_SITE, Ok(()))?;
                self.announce(Severity::Info, born, &format!("published {}", id.short()))
            }
            Err(error) => {
                self.catalogue().record_publication(id, OWN_SITE, Err(&error.to_string()))?;
                self.announce(
                    Severity::Error,
                    born,
                    &format!("{} was not published: {error}", id.short()),
                )
            }
        }
    }
}
