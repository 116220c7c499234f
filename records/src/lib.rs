//! Games, positions and labels: in our own [`Shard`]s, and in other people's formats.
//!
//! `docs/formats.md` describes a shard's file, and `docs/games.md` the others.

mod codec;
mod counts;
mod foreign;
mod game;
mod id;
mod reserved;
mod shard;
mod training;

pub use codec::ShardError;
pub use counts::Counts;
pub use foreign::{
    Example, ForeignGame, Format, Item, NotationError, ReadError, Reader, kif_as_shift_jis,
    read_book, read_positions, to_csa, to_kif,
};
pub use game::{
    DrawReason, Ending, Fault, FaultKind, GameRecord, GameResult, PlayedMove, Source, WinReason,
};
pub use id::{BookId, CheckpointId, EvaluatorId, Fingerprint, NetId, ParseIdError, ShardId};
pub use reserved::{SymmetricKey, is_reserved};
pub use shard::{Label, LabelKind, Origin, Provenance, Record, Shard, TeacherInfo};
pub use training::{Band, LossPoint, json_real};
