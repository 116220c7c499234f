//! From a champion to the site.

use yonabe_publish::{Error, Site};
use yonabe_storage::{Catalogue, EvaluatorId, Publication, Severity};

use super::announce;

/// The name of the run's own site among the targets.
const OWN_SITE: &str = "site";

/// Makes the site serve the champion, if it does not already. A failure is reported and tried
/// again after the next gate, since it is no reason to stop learning. A full disk is.
pub fn publish_champion(catalogue: &Catalogue) -> anyhow::Result<()> {
    let EvaluatorId::Net(id) = catalogue.champion()? else { return Ok(()) };
    let (store, born) = (catalogue.store(), catalogue.net(id)?.and_then(|net| net.generation));
    let outcome = Site::new(store.site_dir()).publish(&store.net_bytes(id)?, born.unwrap_or(0));

    let is_this = |live: &Publication| live.target == OWN_SITE && live.net == id;
    match outcome {
        Ok(_) if catalogue.published()?.iter().any(is_this) => {}
        Ok(_) => {
            catalogue.record_publication(id, OWN_SITE, Ok(()))?;
            announce(catalogue, Severity::Info, born, &format!("published {}", id.short()));
        }
        Err(Error::Storage(cause)) if cause.is_disk_full() => return Err(cause.into()),
        Err(error) => {
            catalogue.record_publication(id, OWN_SITE, Err(&error.to_string()))?;
            let message = format!("{} was not published: {error}", id.short());
            announce(catalogue, Severity::Error, born, &message);
        }
    }
    Ok(())
}
