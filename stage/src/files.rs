//! Changes to files that survive a crash or a power cut whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, PersistError};

const TEMPORARY: &str = ".yonabe-tmp-";

/// The operating system refused something.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}", path.display())]
pub struct FileError {
    /// What was tried, as a verb.
    pub action: &'static str,
    /// The file or directory.
    pub path: PathBuf,
    /// The system's answer.
    pub cause: io::Error,
}

impl FileError {
    /// For `map_err`: says what was being done to which file.
    pub fn of(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self { action, path: path.to_owned(), cause }
    }

    /// Whether the disk, or the user's quota on it, is full.
    pub fn is_disk_full(&self) -> bool {
        matches!(self.cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
    }
}

/// The result of anything that touches a file.
pub type Result<T, E = FileError> = std::result::Result<T, E>;

/// Replaces the file at `path`, creating its directory if need be.
///
/// A reader sees the old contents or the new, never a mixture, and the new are on the disk when
/// this returns.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    write_whole(path, contents, |file| file.persist(path))
}

/// The same for a name that the user chose, which must not be taken.
pub fn write_new(path: &Path, contents: &[u8]) -> Result<()> {
    write_whole(path, contents, |file| file.persist_noclobber(path))
}

fn write_whole(
    path: &Path,
    contents: &[u8],
    put_in_place: impl FnOnce(NamedTempFile) -> Result<File, PersistError>,
) -> Result<()> {
    create_dir(parent(path))?;
    let write = || {
        let mut file = temporary_in(parent(path))?;
        file.as_file_mut().write_all(contents)?;
        file.as_file().sync_all()?;
        put_in_place(file)?;
        sync_dir(parent(path))
    };
    write().map_err(FileError::of("write", path))
}

/// Checks that files can be written in `dir`, and leaves none there.
pub fn check_writable(dir: &Path) -> Result<()> {
    let write = || temporary_in(dir)?.as_file_mut().write_all(b"probe");
    write().map_err(FileError::of("write in", dir))
}

/// It has the usual permissions, and not a temporary file's, since a web server may have to read it.
fn temporary_in(dir: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(TEMPORARY).make_in(dir, |path| File::create_new(path))
}

/// Removes what interrupted writes left in `dir`. No other process may be writing there.
pub fn remove_temporaries(dir: &Path) -> Result<()> {
    let names = list(dir)?.into_iter().filter(|name| name.starts_with(TEMPORARY));
    names.map(|name| dir.join(name)).try_for_each(|path| remove(&path))
}

/// Moves a file, durably.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).and_then(|()| sync_dir(parent(to))).map_err(FileError::of("write", to))
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result.map_err(FileError::of("remove", path)),
    }
}

/// Creates a directory and its parents, durably.
pub fn create_dir(dir: &Path) -> Result<()> {
    if dir.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(dir)
        .and_then(|()| sync_dir(parent(dir)))
        .map_err(FileError::of("create", dir))
}

/// What is in a directory, sorted; nothing if it is not there.
pub fn paths_in(dir: &Path) -> Result<Vec<PathBuf>> {
    let path = |entry: io::Result<fs::DirEntry>| Ok(entry?.path());
    let mut paths: Vec<_> = match fs::read_dir(dir) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => {
            entries.and_then(|all| all.map(path).collect()).map_err(FileError::of("list", dir))?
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
