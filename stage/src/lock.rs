//! An advisory lock on a file. The system releases it when its holder ends, however it ends.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;

use crate::files::{FileError, Result};

/// Held until it is dropped.
#[derive(Debug)]
pub struct FileLock(File);

impl FileLock {
    /// Locks the file at `path`, creating it if need be. Gives `None` if it is locked already.
    pub fn try_take(path: &Path) -> Result<Option<Self>> {
        let file = File::options().create(true).write(true).truncate(false).open(path);
        Self::try_with(file.map_err(FileError::of("open", path))?, File::try_lock, path)
    }

    /// Whether anybody holds the lock. To find out, this holds it for an instant itself.
    pub fn is_held(path: &Path) -> Result<bool> {
        let file = match File::open(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(false),
            file => file.map_err(FileError::of("open", path))?,
        };
        Ok(Self::try_with(file, File::try_lock_shared, path)?.is_none())
    }

    fn try_with(
        file: File,
        lock: fn(&File) -> Result<(), TryLockError>,
        path: &Path,
    ) -> Result<Option<Self>> {
        match lock(&file) {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(FileError::of("lock", path)(cause)),
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // A child that is being started shares the file for a moment, and would keep it locked.
        // If this fails, closing the file still unlocks it once that moment has passed.
        let _ = self.0.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_keeps_others_out_until_it_is_dropped_even_if_a_child_shares_its_file() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("lock");
        assert!(!FileLock::is_held(&path).unwrap());

        let lock = FileLock::try_take(&path).unwrap().unwrap();
        assert!(FileLock::is_held(&path).unwrap());
        assert!(FileLock::try_take(&path).unwrap().is_none());

        let _inherited = lock.0.try_clone().unwrap();
        drop(lock);
        assert!(!FileLock::is_held(&path).unwrap());
        assert!(FileLock::try_take(&path).unwrap().is_some());
    }
}
