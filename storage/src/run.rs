//! Opening a run directory: its lock, its catalogue, and the sweep after a crash.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::path::Path;

use crate::store::{CHECKPOINTS, NETS, SHARDS, Shelf};
use crate::{Catalogue, Error, Result, ShardId, Store, catalogue, durable};

const LOCK: &str = "yonabe.lock";

/// A run directory, open for work. Only one process at a time can have one.
///
/// Readers need no lock, and use [`Catalogue::open_read_only`].
///
/// ```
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
        if Catalogue::exists(dir)? {
            Catalogue::check_format(dir)?;
        } else {
            check_vacant(dir)?;
            durable::create_dir(dir)?;
        }
        let lock = Lock::take(dir)?;
        let run = Self { catalogue: Catalogue::open_or_create(dir)?, _lock: lock };
        run.sweep()?;
        Ok(run)
    }

    /// The run's catalogue.
    pub const fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// The run's files.
    pub const fn store(&self) -> &Store {
        self.catalogue.store()
    }

    fn sweep(&self) -> Result<()> {
        // Rows that a damaged catalogue has lost must not cost their files too.
        if let Some(problem) = self.catalogue.check_integrity().into_iter().next() {
            return Err(Error::Corrupt(problem));
        }
        let files = self.catalogue.files()?;
        let store = self.store();
        let shards = files.shards.iter().map(|shard| store.shard_path(shard.id));
        let nets = files.nets.iter().map(|&id| store.net_path(id));
        let checkpoint = files.checkpoint.map(|id| store.checkpoint_path(id));
        let referenced: HashSet<_> = shards.chain(nets).chain(checkpoint).collect();

        for shelf in [SHARDS, NETS, CHECKPOINTS] {
            let dir = store.dir().join(shelf.dir);
            durable::remove_temporaries(&dir)?;
            let ours = durable::list(&dir)?.into_iter().filter(|name| is_named_for(shelf, name));
            for path in ours.map(|name| dir.join(name)).filter(|path| !referenced.contains(path)) {
                tracing::debug!("sweeping {}, which the catalogue does not have", path.display());
                durable::remove(&path)?;
            }
        }
        durable::remove_temporaries(store.dir())?;
        durable::remove_temporaries(&store.site_dir())
    }
}

/// Whether the store could have written this name. Anything else is the user's, and stays.
fn is_named_for(shelf: Shelf, name: &str) -> bool {
    name.split_once('.').is_some_and(|(hash, extension)| {
        extension == shelf.extension && hash.parse::<ShardId>().is_ok()
    })
}

fn check_vacant(dir: &Path) -> Result<()> {
    let is_harmless = |name: &str| {
        // Editors leave copies of the configuration under longer names.
        name.contains("yonabe.toml")
            || name.starts_with(catalogue::DRAFT)
            || [LOCK, ".DS_Store", "lost+found"].contains(&name)
    };
    match durable::list(dir)?.into_iter().find(|name| !is_harmless(name)) {
        Some(entry) => Err(Error::Occupied { dir: dir.to_owned(), entry }),
        None => Ok(()),
    }
}

#[derive(Debug)]
struct Lock(File);

impl Lock {
    fn take(dir: &Path) -> Result<Self> {
        let path = dir.join(LOCK);
        let file = File::options().create(true).write(true).truncate(false).open(&path);
        let file = file.map_err(Error::io("open", &path))?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(Error::Locked(dir.to_owned())),
            Err(TryLockError::Error(cause)) => Err(Error::io("lock", &path)(cause)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A child that is being started shares the file for a moment, and would keep it locked.
        // If this fails, closing the file still unlocks it once that moment has passed.
        let _ = self.0.unlock();
    }
}
