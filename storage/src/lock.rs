//! What keeps a second daemon out.

use std::path::Path;
use std::time::Duration;

use yonabe_stage::FileLock;

use crate::{Error, Result};

pub(crate) const LOCK: &str = "yonabe.lock";

/// [`is_held`] has the lock for an instant itself, so one refusal proves nothing.
const TRIES: u32 = 50;
const BETWEEN_TRIES: Duration = Duration::from_millis(10);

pub(crate) fn take(dir: &Path) -> Result<FileLock> {
    for _ in 0..TRIES {
        match FileLock::try_take(&dir.join(LOCK))? {
            Some(lock) => return Ok(lock),
            None => std::thread::sleep(BETWEEN_TRIES),
        }
    }
    Err(Error::Locked(dir.to_owned()))
}

pub(crate) fn is_held(dir: &Path) -> Result<bool> {
    Ok(FileLock::is_held(&dir.join(LOCK))?)
}
