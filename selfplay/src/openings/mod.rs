//! Where games start: openings made from a seed, fanned out from a line, or read from a file.

mod file;
mod formation;
mod line;
mod maker;

pub use file::{OpeningFile, OpeningFileError};
pub use line::{Line, LineError};
pub use maker::{OpeningError, OpeningUse, Openings};
