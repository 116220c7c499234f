//! What a yonabe run keeps on disk. `docs/formats.md` describes the files.
//!
//! A unit of work makes a shard. The [`Store`] writes it durably under the name of its hash,
//! and then the [`Catalogue`] records it in one transaction. A crash between the two leaves a file
//! that nothing refers to, which [`Run::open`] takes back.

mod catalogue;
mod error;
mod import;
mod live;
mod lock;
mod mend;
mod run;
mod store;
mod sweep;
mod verify;

pub use catalogue::{
    Blunder, BookEntry, Catalogue, Comparison, Conclusion, Delivery, Event, Generation, LlrPoint,
    Mark, Match, MatchId, Mistake, NetEntry, OWN_SITE, Opinion, Pairing, Probe, Pruned,
    Publication, Purpose, Rating, Recorded, Review, ReviewEntry, ReviewedMove, RunInfo, Severity,
    ShardEntry, ShardKind, ShardSource, Spent, Stage, StageTime, Standing, Status, Timestamp,
    Training, TrainingDevice, Verdict, VerdictKind, Wanted,
};
pub use catalogue::{EngineSide, Estimate, Line, LineOrigin, LineScore, LineState, Opening, Slide};
pub use catalogue::{LabelSource, Night, Problem, Subject};
pub use error::{Error, Result};
pub use import::{Imported, Importer, LabelFile};
pub use live::{Activity, LiveStatus, StageProgress, State};
pub use mend::Thoroughness;
pub use run::Run;
pub use store::{Store, StoredNet, StoredShard};
pub use verify::Verification;
