//! Opening a run directory: its lock, its catalogue, and the sweep after a crash.

use std::collections::HashSet;
use std::path::Path;

use yonabe_records::ShardId;
use yonabe_stage::files;

use crate::catalogue::Files;
use crate::lock::{LOCK, Lock};
use crate::store::{BOOKS, CHECKPOINTS, DAMAGED, Folder, INBOX, NETS, SHARDS};
use crate::{Catalogue, Error, Result, Store, catalogue};

/// A run directory, open for work. Only one process at a time can have one.
///
/// Readers need no lock, and use [`Catalogue::open_read_only`].
///
/// ```
/// # use yonabe_records::*;
/// # use yonabe_storage::*;
/// # let dir = tempfile::tempdir().unwrap();
/// let run = Run::open(dir.path())?;
/// run.catalogue().begin_run(yonabe_stage::Seed(1), None)?;
/// let generation = run.catalogue().begin_generation(&"its settings")?;
///
/// let stored = run.store().put_shard(&Shard::default())?; // on any thread
/// run.catalogue().record_positions(generation.number, 0, &stored, Spent::default())?;
/// assert!(matches!(Run::open(dir.path()), Err(Error::Locked(_))));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Run {
    catalogue: Catalogue,
    /// Released after the catalogue is closed, or by the system if the process dies.
    _lock: Lock,
}

impl Run {
    /// Locks the run in `dir`, migrates its catalogue and sweeps away what a crash left.
    ///
    /// A directory that is missing, or empty but for `yonabe.toml`, gets a new catalogue. Any
    /// other directory without one is refused, untouched.
    pub fn open(dir: &Path) -> Result<Self> {
        if !Self::inspect(dir)? {
            files::create_dir(dir)?;
        }
        let lock = Lock::take(dir)?;
        let run = Self { catalogue: Catalogue::open_or_create(dir)?, _lock: lock };
        run.sweep()?;
        Ok(run)
    }

    /// Whether `dir` has a catalogue, or an error if it could not be opened. This touches nothing.
    pub fn inspect(dir: &Path) -> Result<bool> {
        let exists = Catalogue::exists(dir)?;
        if exists { Catalogue::check_format(dir) } else { check_vacant(dir) }?;
        Ok(exists)
    }

    /// The run's catalogue.
    pub const fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// The run's files.
    pub const fn store(&self) -> &Store {
        self.catalogue.store()
    }

    /// Deletes the files that no row refers to, or sets them aside if they are nets. No unit may be under way.
    pub fn sweep(&self) -> Result<()> {
        // Rows that a damaged catalogue has lost must not cost their files too.
        if let Some(problem) = self.catalogue.check_integrity().into_iter().next() {
            return Err(Error::Corrupt(problem));
        }
        self.catalogue.with_files_fixed(|files| self.keep_only(&files))
    }

    fn keep_only(&self, files: &Files) -> Result<()> {
        let store = self.store();
        let shards = files.shards.iter().map(|shard| store.shard_path(shard.id));
        let nets = files.nets.iter().map(|&id| store.net_path(id));
        let checkpoint = files.checkpoint.map(|id| store.checkpoint_path(id));
        let books = files.books.iter().map(|id| store.path(BOOKS, id));
        let referenced: HashSet<_> = shards.chain(nets).chain(books).chain(checkpoint).collect();

        for folder in [SHARDS, NETS, BOOKS, CHECKPOINTS] {
            let dir = store.dir().join(folder.dir);
            files::remove_temporaries(&dir)?;
            let ours = files::list(&dir)?.into_iter().filter(|name| is_named_for(folder, name));
            for path in ours.map(|name| dir.join(name)).filter(|path| !referenced.contains(path)) {
                if folder == NETS { self.set_net_aside(&path) } else { Ok(files::remove(&path)?) }?;
            }
        }
        files::remove_temporaries(store.dir())?;
        Ok(files::remove_temporaries(&store.site_dir())?)
    }

    /// It may be a champion that is newer than a catalogue from a backup.
    fn set_net_aside(&self, path: &Path) -> Result<()> {
        let dir = self.store().dir().join(DAMAGED.dir);
        let aside = dir.join(path.file_name().expect("it was found by its name"));
        files::create_dir(&dir)?;
        files::rename(path, &aside)?;
        tracing::info!("a net that the catalogue does not have is now {}", aside.display());
        Ok(())
    }
}

/// Whether the store could have written this name. Anything else is the user's, and stays.
fn is_named_for(folder: Folder, name: &str) -> bool {
    name.split_once('.').is_some_and(|(hash, extension)| {
        extension == folder.extension && hash.parse::<ShardId>().is_ok()
    })
}

fn check_vacant(dir: &Path) -> Result<()> {
    let is_harmless = |name: &str| {
        // Editors leave copies of the configuration under longer names.
        name.contains("yonabe.toml")
            || name.starts_with(catalogue::DRAFT)
            || [LOCK, INBOX, "yonabe.pause", "yonabe.stop", ".DS_Store", "lost+found"]
                .contains(&name)
    };
    match files::list(dir)?.into_iter().find(|name| !is_harmless(name)) {
        Some(entry) => Err(Error::Occupied { dir: dir.to_owned(), entry }),
        None => Ok(()),
    }
}
