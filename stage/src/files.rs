//! Changes to files that survive a crash or a power cut whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};

const TEMPORARY: &str = ".yonabe-tmp-";
/// The waits for a file that is in use double from 1 ms this many times, which makes 4 s in all.
const WAITS: u32 = 12;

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
    write_whole(path, contents, true)
}

/// The same for a name that the user chose, which must not be taken.
pub fn write_new(path: &Path, contents: &[u8]) -> Result<()> {
    write_whole(path, contents, false)
}

fn write_whole(path: &Path, contents: &[u8], may_replace: bool) -> Result<()> {
    create_dir(parent(path))?;
    let write = || {
        let mut file = temporary_in(parent(path))?;
        file.as_file_mut().write_all(contents)?;
        put_in_place(file, path, may_replace)
    };
    write().map_err(FileError::of("write", path))
}

/// Gives a finished `draft` its name, durably. It has to be in the same directory.
pub fn put_in_place(draft: NamedTempFile, path: &Path, may_replace: bool) -> io::Result<()> {
    draft.as_file().sync_all()?;
    let mut draft = draft.into_temp_path();
    // On Windows, `persist` cannot replace a file that anybody is reading, and `rename` can.
    patiently(|| match may_replace {
        true => fs::rename(&draft, path),
        false => rename_new(&draft, path),
    })?;
    draft.disable_cleanup(true);
    sync_dir(parent(path))
}

fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    let mut from = TempPath::try_from_path(from)?;
    from.disable_cleanup(true);
    Ok(from.persist_noclobber(to)?)
}

/// Whether another program has the file open in a way that keeps it from being moved. Only Windows
/// lets one do that.
pub fn is_in_use(path: &Path) -> bool {
    cfg!(windows) && fs::rename(path, path).is_err_and(|error| may_pass(&error))
}

/// Virus scanners, indexers and web servers hold a file for a moment, most of all a new one.
fn patiently(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    for doublings in 0..WAITS {
        match change() {
            Err(error) if may_pass(&error) => {
                std::thread::sleep(Duration::from_millis(1 << doublings));
            }
            outcome => return outcome,
        }
    }
    change()
}

/// Windows gives either of these for a file that is in use.
fn may_pass(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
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
    patiently(|| fs::rename(from, to))
        .and_then(|()| sync_dir(parent(to)))
        .map_err(FileError::of("write", to))
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match patiently(|| fs::remove_file(path)) {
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
