//! The kinds of place that a site can be in.

mod command;
mod git;
mod put;

use std::path::PathBuf;
use std::{fs, io};

use yonabe_stage::files::{FileError, write_atomically};

pub(crate) use self::command::Uploader;
pub(crate) use self::git::{Branch, GitFolder};
pub(crate) use self::put::Put;
use crate::Error;

/// A folder of files, somewhere.
pub(crate) trait Host {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error>;

    /// A reader sees the old contents or the new, and never a part.
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error>;

    /// It is no error if the file has gone already.
    fn remove(&self, name: &str) -> Result<(), Error>;

    /// Makes the changes so far public, if they are not yet. `message` says what they are.
    fn commit(&self, _message: &str) -> Result<(), Error> {
        Ok(())
    }

    /// Finds out, as far as that changes nothing, whether writing would work.
    fn try_writing(&self) -> Result<(), Error>;
}

#[derive(Clone, Debug)]
pub(crate) struct Directory(pub(crate) PathBuf);

impl Host for Directory {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let path = self.0.join(name);
        match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            file => Ok(Some(file.map_err(FileError::of("read", &path))?)),
        }
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        Ok(write_atomically(&self.0.join(name), bytes)?)
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        Ok(yonabe_stage::files::remove(&self.0.join(name))?)
    }

    fn try_writing(&self) -> Result<(), Error> {
        let path = std::path::absolute(&self.0).map_err(FileError::of("find", &self.0))?;
        let nearest = path.ancestors().find(|folder| folder.exists()).unwrap_or(&path);
        Ok(yonabe_stage::files::check_writable(nearest)?)
    }
}
