//! One attempt on one target: what may be replaced there, and whether an upload is needed.

use yonabe_engine::{Book, Net};
use yonabe_gate::{Ledger, has_beaten};
use yonabe_publish::{Backups, Connection, Contents, FoundNet, Release, Target, Upload};
use yonabe_records::{BookId, NetId};
use yonabe_storage::{Catalogue, Severity};

use super::payload::Payload;
use crate::daemon::announce;

pub(super) struct Attempt<'a> {
    pub catalogue: &'a Catalogue,
    pub target: &'a Target,
    pub payload: Payload,
    /// By `yonabe publish --force`.
    pub is_forced: bool,
}

/// How far an attempt has got before anything is sent.
pub(super) enum Staged<'a> {
    Ready(Upload<'a>),
    /// There is no net to publish yet, and nothing will be in its way.
    Nothing,
    Held(Obstacle),
}

/// What a target has that may not be replaced.
pub(super) enum Obstacle {
    ForeignNet(NetId),
    Unreadable(String),
}

/// Whether the run began from `net`, trained it or has published it.
pub(super) fn is_ours(
    catalogue: &Catalogue,
    net: &Net,
    release: Option<&Release>,
) -> anyhow::Result<bool> {
    let start = catalogue.run()?.and_then(|run| run.start.net());
    for id in FoundNet::ids(net, release) {
        let is_trained = catalogue.net(id)?.is_some_and(|net| net.generation.is_some());
        let was_published = catalogue.publications(id)?.iter().any(|it| it.failure.is_none());
        if is_trained || was_published || Some(id) == start {
            return Ok(true);
        }
    }
    // A net that was stored in an older format has another id than it would get today.
    let weights = net.weights();
    for id in catalogue.published()?.into_iter().map(|it| it.net).chain(start) {
        let stored = catalogue.store().net(id).map(|stored| stored.weights());
        if stored.is_ok_and(|it| it.input == weights.input && it.dense == weights.dense) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Attempt<'_> {
    /// Writes the release, unless something is in its way. `is_lost` is set to whether the target
    /// was found without a net of ours, since that holds even if this then fails.
    pub fn stage<'c>(
        &self,
        connection: Connection<'c>,
        contents: Contents,
        is_lost: &mut bool,
    ) -> anyhow::Result<Staged<'c>> {
        let Self { catalogue, target, .. } = *self;
        let release = self.payload.release(catalogue)?;
        let may_replace = self.is_forced || target.overwrite;
        *is_lost = true;
        match contents.net {
            FoundNet::Playable(net) if is_ours(catalogue, &net, release.as_ref())? => {
                *is_lost = false
            }
            FoundNet::Playable(net) => {
                // It is kept, to be played against, and so that `rollback` can put it back.
                let foreign = catalogue.store().put_net(&net.to_bytes())?;
                catalogue.add_net(&foreign)?;
                if !may_replace && !has_beaten(Ledger::new(catalogue), foreign.id)? {
                    return Ok(Staged::Held(Obstacle::ForeignNet(foreign.id)));
                }
            }
            FoundNet::Unreadable(file) if !may_replace => {
                return Ok(Staged::Held(Obstacle::Unreadable(file)));
            }
            FoundNet::Unreadable(_) | FoundNet::Missing => {}
        }
        let Some(release) = release else { return Ok(Staged::Nothing) };
        let report = &|severity, message: &str| announce(catalogue, severity, None, message);
        let backups = Backups { run: catalogue.store().dir(), site: &target.name, report };
        let release = match contents.book {
            Some(book) if self.keeps_book(&book, &backups)? => release.with_book(book),
            _ => release,
        };
        Ok(Staged::Ready(connection.stage(&release, &backups)?))
    }

    /// A book from elsewhere has never played ours. It gives way only by force, and only to a book
    /// that the user has chosen.
    fn keeps_book(&self, book: &[u8], backups: &Backups) -> anyhow::Result<bool> {
        let (id, shipped) = (BookId::of(book), BookId::of(Book::shipped().to_string().as_bytes()));
        if id == shipped || self.catalogue.has_book(id)? {
            return Ok(false);
        }
        let is_replaced = self.is_forced && self.payload.book.is_some_and(|ours| ours != shipped);
        let fate = if is_replaced {
            "is from elsewhere, and is replaced"
        } else {
            "is from elsewhere, and stays until `yonabe book --from` has tested it against the run's"
        };
        backups.save("book.db", book, Severity::Warning, fate)?;
        Ok(!is_replaced)
    }
}

impl Obstacle {
    pub fn explain(&self, target: &str) -> String {
        let force = format!("you run `yonabe publish --force {target}`");
        match self {
            Self::ForeignNet(id) => format!(
                "it serves {}, a net from elsewhere, which stays until a champion has beaten it or {force}",
                id.short()
            ),
            Self::Unreadable(file) => {
                format!("its {file} is not one that yonabe can play, and stays until {force}")
            }
        }
    }
}
