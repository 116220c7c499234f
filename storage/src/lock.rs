//! What keeps a second daemon out. The system unlocks it when its holder ends, however it ends.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use crate::{Error, Result};

pub(crate) const LOCK: &str = "yonabe.lock";

/// [`Lock::is_held`] has the lock for an instant itself, so one refusal proves nothing.
const TRIES: u32 = 50;
const BETWEEN_TRIES: Duration = Duration::from_millis(10);

#[derive(Debug)]
pub(crate) struct Lock(File);

impl Lock {
    pub(crate) fn take(dir: &Path) -> Result<Self> {
        let path = dir.join(LOCK);
        let file = File::options().create(true).write(true).truncate(false).open(&path);
        let file = file.map_err(Error::io("open", &path))?;
        for _ in 0..TRIES {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::WouldBlock) => std::thread::sleep(BETWEEN_TRIES),
                Err(TryLockError::Error(cause)) => return Err(Error::io("lock", &path)(cause)),
            }
        }
        Err(Error::Locked(dir.to_owned()))
    }

    pub(crate) fn is_held(dir: &Path) -> Result<bool> {
        let path = dir.join(LOCK);
        let probe = match File::open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(false),
            file => Self(file.map_err(Error::io("open", &path))?),
        };
        match probe.0.try_lock_shared() {
            Ok(()) => Ok(false),
            Err(TryLockError::WouldBlock) => Ok(true),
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
