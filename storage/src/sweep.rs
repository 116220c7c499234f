//! Files that the catalogue does not refer to.
//!
//! A crash leaves one or two. A catalogue from a backup, or one that was copied without its `-wal`
//! file, leaves all the work that came after it. So none is deleted for being unknown.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::str::FromStr;

use serde_json::Value;
use yonabe_records::{BookId, CheckpointId, NetId, ShardId};
use yonabe_stage::files;

use crate::catalogue::{Fate, Files};
use crate::store::{BOOKS, CHECKPOINTS, DAMAGED, Folder, NETS, SHARDS};
use crate::{Catalogue, Error, Result, Severity, Store};

/// The files that no row refers to, oldest first.
struct Strays {
    shards: Vec<ShardId>,
    nets: Vec<NetId>,
    books: Vec<BookId>,
    checkpoints: Vec<CheckpointId>,
}

/// The kind of each file that has been dealt with, and what became of it.
type Fates = Vec<(&'static str, Fate)>;

pub(crate) fn sweep(catalogue: &Catalogue) -> Result<()> {
    // A damaged catalogue cannot say which files it has.
    if let Some(problem) = catalogue.check_integrity().into_iter().next() {
        return Err(Error::Corrupt(problem));
    }
    let strays = catalogue.with_files_fixed(|files| Strays::find(catalogue.store(), &files))?;
    let mut fates = Fates::new();
    let outcome = strays.settle(catalogue, &mut fates);
    let Some(message) = summary(&fates) else { return outcome };
    tracing::warn!("{message}");
    outcome.and(catalogue.log(Severity::Warning, None, &message))
}

impl Strays {
    /// Also removes the temporary files of writes that were cut short.
    fn find(store: &Store, files: &Files) -> Result<Self> {
        files::remove_temporaries(store.dir())?;
        files::remove_temporaries(&store.site_dir())?;
        let shards: HashSet<_> = files.shards.iter().map(|shard| shard.id).collect();
        Ok(Self {
            shards: unknown_in(store, SHARDS, |id| shards.contains(id))?,
            nets: unknown_in(store, NETS, |id| files.nets.contains(id))?,
            books: unknown_in(store, BOOKS, |id| files.books.contains(id))?,
            checkpoints: unknown_in(store, CHECKPOINTS, |&id| files.checkpoint == Some(id))?,
        })
    }

    fn settle(self, catalogue: &Catalogue, fates: &mut Fates) -> Result<()> {
        let store = catalogue.store();
        let set_aside = |path: &Path| store.set_aside(path).map(|()| Fate::SetAside);
        for id in self.shards {
            let contents = store.describe_shard(id).ok().filter(|found| found.id == id);
            fates.push(("shard", catalogue.take_back_shard(id, contents.as_ref())?));
        }
        // A net's verdict went with its row, and none may lead the run or be published without one.
        for id in self.nets {
            fates.push(("net", set_aside(&store.net_path(id))?));
        }
        // The same goes for a book, unless the site shows that it was adopted.
        for id in self.books {
            let fate = match store.book(id) {
                Ok(book) if is_on_site(store, id) => {
                    catalogue.adopt_book(Some(catalogue.add_book(&book)?))?;
                    Fate::TakenBack
                }
                _ => set_aside(&store.path(BOOKS, id))?,
            };
            fates.push(("book", fate));
        }
        for id in self.checkpoints.into_iter().rev() {
            let has_one = catalogue.checkpoint()?.is_some_and(|it| store.checkpoint(it).is_ok());
            let fate = if !has_one && catalogue.run()?.is_some() && store.checkpoint(id).is_ok() {
                catalogue.take_back_checkpoint(id).map(|()| Fate::TakenBack)
            } else {
                set_aside(&store.checkpoint_path(id))
            };
            fates.push(("checkpoint", fate?));
        }
        Ok(())
    }
}

/// A name that the store could not have written is the user's, and is left out.
fn unknown_in<Id: FromStr>(
    store: &Store,
    folder: Folder,
    is_known: impl Fn(&Id) -> bool,
) -> Result<Vec<Id>> {
    let dir = store.dir().join(folder.dir);
    files::remove_temporaries(&dir)?;
    let stray = |name: &String| {
        let hash = name.strip_suffix(folder.extension)?.strip_suffix('.')?;
        let id = hash.parse().ok().filter(|id| !is_known(id))?;
        Some((fs::metadata(dir.join(name)).and_then(|file| file.modified()).ok(), id))
    };
    let mut strays: Vec<_> = files::list(&dir)?.iter().filter_map(stray).collect();
    strays.sort_by_key(|&(written, _)| written);
    Ok(strays.into_iter().map(|(_, id)| id).collect())
}

fn is_on_site(store: &Store, book: BookId) -> bool {
    let manifest = fs::read(store.site_dir().join("manifest.json")).ok();
    let manifest = manifest.and_then(|file| serde_json::from_slice::<Value>(&file).ok());
    manifest.is_some_and(|manifest| manifest["book"]["sha256"] == book.to_string())
}

fn summary(fates: &Fates) -> Option<String> {
    let list = |fate| {
        let count = |kind| match fates.iter().filter(|&&it| it == (kind, fate)).count() {
            0 => None,
            1 => Some(format!("1 {kind}")),
            many => Some(format!("{many} {kind}s")),
        };
        let counts: Vec<_> =
            ["shard", "net", "book", "checkpoint"].into_iter().filter_map(count).collect();
        (!counts.is_empty()).then(|| counts.join(", "))
    };
    let taken = list(Fate::TakenBack).map(|files| format!("took back {files}"));
    let aside = list(Fate::SetAside).map(|files| format!("moved {files} to {DAMAGED}/"));
    let deeds: Vec<_> = taken.into_iter().chain(aside).collect();
    let cause = "found files that the catalogue did not have, as after a crash or a restore";
    (!deeds.is_empty()).then(|| format!("{cause}: {}", deeds.join("; ")))
}
