//! Assembles a run's static site: the weights, a page, and a manifest that says which are live.
//!
//! The manifest is replaced last and in one step, so at every moment it names weights that are
//! whole. `docs/formats.md` describes it.

mod manifest;
mod page;
mod site;

use std::path::PathBuf;

pub use manifest::{LiveNet, Manifest};
pub use site::Site;

/// Why a site cannot be published to, or is not sound. The message includes its cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be read or written, or the net is not one.
    #[error(transparent)]
    Storage(#[from] yonabe_storage::Error),
    /// The manifest has a format version from the future.
    #[error(
        "{} has format {found}, which is newer than this build reads; upgrade yonabe",
        path.display()
    )]
    Newer {
        /// The manifest.
        path: PathBuf,
        /// Its version.
        found: u32,
    },
    /// A file of the site is not what it should be.
    #[error("{} {fault}; publishing again mends it", path.display())]
    Unsound {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        fault: String,
    },
}
