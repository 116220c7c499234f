//! What a yonabe run keeps on disk. `docs/formats.md` describes the files.

mod codec;
mod game;
mod id;
mod notation;
mod shard;

pub use codec::ShardError;
pub use game::{DrawReason, Ending, Fault, FaultKind, GameRecord, PlayedMove, Source, WinReason};
pub use id::{CheckpointId, EvaluatorId, NetId, ParseIdError, ShardId};
pub use notation::{NotationError, to_csa, to_kif};
pub use shard::{Label, LabelKind, Origin, Provenance, Record, Shard, TeacherInfo};
