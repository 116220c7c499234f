//! Where games start: openings made from a seed, or read from the user's file.

mod file;
mod maker;

pub use file::{OpeningFile, OpeningFileError};
pub use maker::{OpeningError, OpeningUse, Openings};
