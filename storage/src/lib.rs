//! What a yonabe run keeps on disk. `docs/formats.md` describes the files.
//!
//! A unit of work makes a [`Shard`]. The [`Store`] writes it durably under the name of its hash,
//! and then the [`Catalogue`] records it in one transaction. A crash between the two leaves a file
//! that nothing refers to, which [`Run::open`] sweeps away, and the unit is done again.

mod catalogue;
mod codec;
mod counts;
mod durable;
mod error;
mod foreign;
mod game;
mod helm;
mod id;
mod import;
mod lock;
mod mend;
mod reserved;
mod run;
mod shard;
mod store;
mod verify;

pub use catalogue::{
    Band, Blunder, BookEntry, Catalogue, Comparison, Conclusion, Delivery, Event, Generation,
    LlrPoint, LossPoint, Mark, Match, MatchId, Mistake, NetEntry, OWN_SITE, Opinion, Pairing,
    Probe, Pruned, Publication, Purpose, Rating, Recorded, Review, ReviewEntry, ReviewedMove,
    RunInfo, Severity, ShardEntry, ShardKind, ShardSource, Spent, Stage, StageTime, Standing,
    Status, Timestamp, Training, Verdict, VerdictKind, Wanted,
};
pub use codec::ShardError;
pub use counts::Counts;
pub use durable::{check_writable, list, paths_in, remove, write_atomically};
pub use error::{Error, Result};
pub use foreign::{
    Example, ForeignGame, Format, Item, NotationError, ReadError, Reader, kif_as_shift_jis, to_csa,
    to_kif,
};
pub use game::{
    DrawReason, Ending, Fault, FaultKind, GameRecord, GameResult, PlayedMove, Source, WinReason,
};
pub use helm::{Activity, Headway, Helm, Order, Queue, State};
pub use id::{BookId, CheckpointId, EvaluatorId, NetId, ParseIdError, ShardId};
pub use import::{Imported, Importer};
pub use mend::Scrutiny;
pub use reserved::{SymmetricKey, is_reserved};
pub use run::Run;
pub use shard::{Label, LabelKind, Origin, Provenance, Record, Shard, TeacherInfo};
pub use store::{Store, StoredNet, StoredShard};
pub use verify::Verification;
