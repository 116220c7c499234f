//! Reading a net or a book from disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{Book, BookError, Net, NetError, NetFormat};

/// A file that could not be used.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The net or the book could not be read.
    #[error("cannot read the {} {}: {}", .0, .1.display(), .2)]
    Read(&'static str, PathBuf, io::Error),
    /// It is not a net.
    #[error("{}: {}", .0.display(), .1)]
    Net(PathBuf, NetError),
    /// It is not a book.
    #[error("{}, {}", .0.display(), .1)]
    Book(PathBuf, BookError),
}

impl Net {
    /// Reads a net file in any [`NetFormat`].
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(NetFormat::MAX_BYTES).read_to_end(&mut bytes))
            .map_err(|error| LoadError::Read("net", path.into(), error))?;
        Self::from_bytes(&bytes).map_err(|error| LoadError::Net(path.into(), error))
    }
}

impl Book {
    /// Reads a book's file.
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        let file = fs::read(path).map_err(|error| LoadError::Read("book", path.into(), error))?;
        Self::from_bytes(&file).map_err(|error| LoadError::Book(path.into(), error))
    }
}
