//! What a site is to have.

use yonabe_publish::Release;
use yonabe_records::{BookId, NetId};
use yonabe_storage::{Catalogue, Severity};

use crate::daemon::announce;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Payload {
    /// A run from scratch has none until its first promotion.
    pub net: Option<NetId>,
    pub book: Option<BookId>,
}

impl Payload {
    pub fn wanted(catalogue: &Catalogue, needs_approval: bool) -> anyhow::Result<Self> {
        let wanted = catalogue.wanted()?;
        Ok(if needs_approval {
            Self { net: wanted.approved, book: wanted.approved_book }
        } else {
            Self { net: wanted.latest, book: wanted.book }
        })
    }

    pub fn release(self, catalogue: &Catalogue) -> anyhow::Result<Option<Release>> {
        let (Some(id), store) = (self.net, catalogue.store()) else { return Ok(None) };
        let release =
            Release::new(store.net_bytes(id)?, generation_of(catalogue, id)?.unwrap_or(0))?;
        Ok(Some(match self.book {
            Some(book) => release.with_book(store.book_bytes(book)?),
            None => release,
        }))
    }
}

/// Files a message under the generation that trained `net`.
pub(super) fn announce_net(
    catalogue: &Catalogue,
    severity: Severity,
    net: NetId,
    message: &str,
) -> anyhow::Result<()> {
    announce(catalogue, severity, generation_of(catalogue, net)?, message);
    Ok(())
}

fn generation_of(catalogue: &Catalogue, net: NetId) -> anyhow::Result<Option<u32>> {
    Ok(catalogue.net(net)?.and_then(|net| net.generation))
}
