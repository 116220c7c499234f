//! Reading a net from disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Net, NetError, NetFormat};

/// A net file that could not be used.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// It could not be read.
    #[error("cannot read the net {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    /// It is not a net.
    #[error("{}: {}", .0.display(), .1)]
    Content(PathBuf, NetError),
}

impl Net {
    /// Reads a net file in any [`NetFormat`].
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(NetFormat::MAX_BYTES).read_to_end(&mut bytes))
            .map_err(|error| LoadError::Read(path.into(), error))?;
        Self::from_bytes(&bytes).map_err(|error| LoadError::Content(path.into(), error))
    }
}
