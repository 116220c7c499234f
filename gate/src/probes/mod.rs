//! Cheap looks at a net against the teacher's labels. They can veto a candidate, never promote it.

mod collapse;
mod holdout;
mod lessons;
mod readings;
mod summary;

pub use collapse::Probes;
pub use holdout::Holdout;
pub use lessons::Lessons;
pub use readings::{BandError, Readings, Spread};
