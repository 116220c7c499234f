//! Changes to files that survive a crash or a power cut whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result};

const TEMPORARY: &str = ".yonabe-tmp-";

/// Replaces the file at `path`, creating its directory if need be.
///
/// A reader sees the old contents or the new, never a mixture, and the new are on the disk when
/// this returns.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    static WRITES: AtomicU64 = AtomicU64::new(0);
    let serial = WRITES.fetch_add(1, Ordering::Relaxed);
    let temporary = path.with_file_name(format!("{TEMPORARY}{}-{serial}", std::process::id()));

    create_dir(parent(path))?;
    let write = || {
        let mut file = File::create(&temporary)?;
        file.write_all(contents)?;
        file.sync_all()
    };
    write().map_err(Error::io("write", path)).and_then(|()| rename(&temporary, path)).inspect_err(
        |_| {
            // The first error is the one to report, and a later sweep gets what this cannot.
            let _ = fs::remove_file(&temporary);
        },
    )
}

/// Checks that files can be written in `dir`, and leaves none there.
pub fn check_writable(dir: &Path) -> Result<()> {
    let probe = dir.join(format!("{TEMPORARY}{}-probe", std::process::id()));
    let written = fs::write(&probe, "probe").map_err(Error::io("write in", dir));
    written.and(remove(&probe))
}

/// Removes what interrupted writes left in `dir`. No other process may be writing there.
pub(crate) fn remove_temporaries(dir: &Path) -> Result<()> {
    let names = list(dir)?.into_iter().filter(|name| name.starts_with(TEMPORARY));
    names.map(|name| dir.join(name)).try_for_each(|path| remove(&path))
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).and_then(|()| sync_dir(parent(to))).map_err(Error::io("write", to))
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result.map_err(Error::io("remove", path)),
    }
}

pub(crate) fn create_dir(dir: &Path) -> Result<()> {
    if dir.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(dir).and_then(|()| sync_dir(parent(dir))).map_err(Error::io("create", dir))
}

/// What is in a directory, sorted; nothing if it is not there.
pub fn paths_in(dir: &Path) -> Result<Vec<PathBuf>> {
    let path = |entry: io::Result<fs::DirEntry>| Ok(entry?.path());
    let mut paths: Vec<_> = match fs::read_dir(dir) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => {
            entries.and_then(|all| all.map(path).collect()).map_err(Error::io("list", dir))?
        }
    };
    paths.sort();
    Ok(paths)
}

/// The names of those, for finding files of our own. The user's need not be Unicode.
pub fn list(dir: &Path) -> Result<Vec<String>> {
    let name = |path: &PathBuf| Some(path.file_name()?.to_string_lossy().into());
    Ok(paths_in(dir)?.iter().filter_map(name).collect())
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a directory's entries durable. Only Unix can open a directory for this, or needs to.
fn sync_dir(dir: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(dir)?.sync_all() } else { Ok(()) }
}
