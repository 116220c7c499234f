//! Opening a run directory: its lock and its catalogue.

use std::path::Path;

use yonabe_stage::{FileLock, files};

use crate::lock::{self, LOCK};
use crate::store::INBOX;
use crate::{Catalogue, Error, Result, Store, catalogue, sweep};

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
    _lock: FileLock,
}

impl Run {
    /// Locks the run in `dir`, migrates its catalogue and [sweeps](Self::sweep).
    ///
    /// A directory that is missing, or empty but for `yonabe.toml`, gets a new catalogue. Any
    /// other directory without one is refused, untouched.
    pub fn open(dir: &Path) -> Result<Self> {
        if !Self::inspect(dir)? {
            files::create_dir(dir)?;
        }
        let lock = lock::take(dir)?;
        let run = Self { catalogue: Catalogue::open_or_create(dir)?, _lock: lock };
        match run.sweep() {
            // A daemon has to open in order to make room, and sweeps again when it has none.
            Err(error) if error.is_disk_full() => tracing::warn!("cannot sweep yet: {error}"),
            swept => swept?,
        }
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

    /// Deals with the files that no row refers to, which a crash leaves, and so does a catalogue
    /// that is older than its files. It takes back what the run can use, moves the rest to
    /// `damaged/`, and logs both. No unit may be under way.
    pub fn sweep(&self) -> Result<()> {
        sweep::sweep(&self.catalogue)
    }
}

fn check_vacant(dir: &Path) -> Result<()> {
    const OWN_FOLDERS: [&str; 9] =
        ["shards", "nets", "books", "checkpoints", "damaged", "site", "hook", "cluster", "logs"];
    let is_harmless = |name: &str| {
        // Editors leave copies of the configuration under longer names.
        name.contains("yonabe.toml")
            || name.starts_with(catalogue::DRAFT)
            || [LOCK, INBOX, "yonabe.pause", "yonabe.stop"].contains(&name)
            || [".DS_Store", "lost+found", "desktop.ini", "Thumbs.db"].contains(&name)
    };
    // A file that the settings name was put here for the run, unless the run needs its name.
    let settings = std::fs::read_to_string(dir.join("yonabe.toml")).unwrap_or_default();
    let words = settings.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words: Vec<_> = words.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2)).collect();
    let is_named = |name: &str| {
        let is_in = |value: &&str| {
            value
                .split(['/', '\\'])
                .any(|part| part == name || part.split(' ').any(|it| it == name))
        };
        words.iter().any(is_in) && !OWN_FOLDERS.contains(&name)
    };
    match files::list(dir)?.into_iter().find(|name| !is_harmless(name) && !is_named(name)) {
        Some(entry) => Err(Error::Occupied { dir: dir.to_owned(), entry }),
        None => Ok(()),
    }
}
