//! Creating, recognising and migrating a catalogue.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use yonabe_stage::files;

use super::{Catalogue, path};
use crate::{Error, Result, Store, lock};

/// A new catalogue is built under this name, so that one under the real name is always complete.
pub const DRAFT: &str = "catalogue.draft";
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"YNBE");
/// `user_version` counts how many of these have run. One that has been released never changes.
/// The JSON in the columns is part of the format too, settings included.
const MIGRATIONS: [&str; 2] = [include_str!("1.sql"), include_str!("2.sql")];

impl Catalogue {
    /// Opens the run in `dir` for reading, whether or not a daemon is writing to it. A catalogue
    /// that is older, or in a read-only folder, is left as it is and read through a copy in memory.
    pub fn open_read_only(dir: &Path) -> Result<Self> {
        match Self::open_existing(dir, OpenFlags::SQLITE_OPEN_READ_ONLY) {
            Ok((db, version)) if version == MIGRATIONS.len() => Ok(Self::new(db, dir)),
            Ok(older) => Self::in_memory(older, dir),
            Err(Error::Sqlite { cause, .. }) if cannot_create_files(&cause) => {
                let scratch = tempfile::tempdir().map_err(Error::io("copy", &path(dir)))?;
                copy_catalogue(dir, scratch.path()).map_err(Error::io("copy", &path(dir)))?;
                let copy = recognise(&path(scratch.path()), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
                Self::in_memory(copy, dir)
            }
            Err(error) => Err(error),
        }
    }

    fn in_memory((db, version): (Connection, usize), dir: &Path) -> Result<Self> {
        let copy = || {
            let mut copy = Connection::open_in_memory()?;
            Backup::new(&db, &mut copy)?.run_to_completion(i32::MAX, Duration::ZERO, None)?;
            migrate(&mut copy, version)?;
            copy.pragma_update(None, "query_only", true).map(|()| copy)
        };
        Ok(Self::new(copy().map_err(|cause| Error::Sqlite { path: path(dir), cause })?, dir))
    }

    /// Opens the run in `dir` to leave word for its daemon, such as which net to publish, or to
    /// import. Any other file is for the holder of the [`Run`](crate::Run) alone to add or remove.
    pub fn open_read_write(dir: &Path) -> Result<Self> {
        match Self::open_existing(dir, OpenFlags::SQLITE_OPEN_READ_WRITE)? {
            (db, version) if version == MIGRATIONS.len() => Ok(Self::new(db, dir)),
            _ if lock::is_held(dir)? => Err(Error::Older(path(dir))),
            _ => lock::take(dir).and_then(|_lock| Self::open_or_create(dir)),
        }
    }

    fn open_existing(dir: &Path, flags: OpenFlags) -> Result<(Connection, usize)> {
        if Self::exists(dir)? {
            recognise(&path(dir), flags)
        } else {
            Err(Error::NoRun(dir.into()))
        }
    }

    pub(crate) fn exists(dir: &Path) -> Result<bool> {
        path(dir).try_exists().map_err(Error::io("look in", dir))
    }

    /// Refuses a foreign or newer catalogue without writing to it.
    pub(crate) fn check_format(dir: &Path) -> Result<()> {
        recognise(&path(dir), OpenFlags::SQLITE_OPEN_READ_ONLY).map(drop)
    }

    /// The caller holds the run's lock.
    pub(crate) fn open_or_create(dir: &Path) -> Result<Self> {
        let path = path(dir);
        if !Self::exists(dir)? {
            create(dir)?;
        }
        let (mut db, version) = recognise(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        // Files are deleted on the strength of a commit, so a commit must survive a power cut.
        db.execute_batch("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
            .and_then(|()| migrate(&mut db, version))
            .map_err(|cause| Error::Sqlite { path, cause })?;
        Ok(Self::new(db, dir))
    }

    fn new(db: Connection, dir: &Path) -> Self {
        Self { connection: Mutex::new(db), store: Store::new(dir) }
    }
}

/// Opens a catalogue that this build understands, and gives its version.
fn recognise(path: &Path, flags: OpenFlags) -> Result<(Connection, usize)> {
    let open = || {
        // No two threads use a connection at once, so SQLite need not lock it for each call.
        let flags = flags | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        // SQLite would take a relative path that begins with `file:` for a URI.
        let db = Connection::open_with_flags(Path::new(".").join(path), flags)?;
        db.busy_timeout(Duration::from_secs(10))?;
        let sql = "SELECT * FROM pragma_application_id, pragma_user_version";
        let (application, version) = db.query_row(sql, [], |row| row.try_into())?;
        Ok::<_, rusqlite::Error>((db, application, version))
    };
    let path = path.to_owned();
    match open() {
        Ok((db, APPLICATION_ID, version)) if version <= MIGRATIONS.len() => Ok((db, version)),
        Ok((_, APPLICATION_ID, found)) => Err(Error::Newer { path, found }),
        Err(cause) if cause.sqlite_error_code() != Some(ErrorCode::NotADatabase) => {
            Err(Error::Sqlite { path, cause })
        }
        Ok(_) | Err(_) => Err(Error::Foreign(path)),
    }
}

/// Even to read, SQLite needs the `-wal` and `-shm` files, and creates those that are missing.
fn cannot_create_files(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly))
}

/// The copies are writable, whatever the originals are.
fn copy_catalogue(from: &Path, to: &Path) -> io::Result<()> {
    let wal = |dir| path(dir).with_extension("sqlite-wal");
    io::copy(&mut File::open(path(from))?, &mut File::create(path(to))?)?;
    if wal(from).try_exists()? {
        io::copy(&mut File::open(wal(from))?, &mut File::create(wal(to))?)?;
    }
    Ok(())
}

fn create(dir: &Path) -> Result<()> {
    for name in files::list(dir)?.iter().filter(|name| name.starts_with(DRAFT)) {
        files::remove(&dir.join(name))?;
    }
    let draft = Path::new(".").join(dir).join(DRAFT);
    let build = || {
        let mut db = Connection::open(&draft)?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        migrate(&mut db, 0)?;
        db.pragma_update(None, "journal_mode", "WAL")?;
        db.close().map_err(|(_, cause)| cause)
    };
    build().map_err(|cause| Error::Sqlite { path: draft.clone(), cause })?;
    Ok(files::rename(&draft, &path(dir))?)
}

fn migrate(db: &mut Connection, from: usize) -> rusqlite::Result<()> {
    for (version, sql) in (1..).zip(MIGRATIONS).skip(from) {
        let transaction = db.transaction()?;
        transaction.execute_batch(sql)?;
        transaction.pragma_update(None, "user_version", version)?;
        transaction.commit()?;
    }
    Ok(())
}
