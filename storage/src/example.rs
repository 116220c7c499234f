//! A labelled position as other trainers take it.

use yonabe_engine::{Move, PackedSfen, Score};

use crate::GameResult;

/// A position with its score, and nothing that ties it to a shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    /// The position.
    pub position: PackedSfen,
    /// Its score, for the mover.
    pub score: Score,
    /// The teacher's move, if it searched.
    pub best: Option<Move>,
    /// Its SFEN move number.
    pub ply: u16,
    /// How its game ended for the mover, if it has a game.
    pub result: Option<GameResult>,
}

impl Example {
    /// The size of a PackedSfenValue.
    pub const PSV_BYTES: usize = 40;

    /// As YaneuraOu's PackedSfenValue, which has only a draw to say that there is no result.
    pub fn to_psv(&self) -> [u8; Self::PSV_BYTES] {
        let mut bytes = [0; _];
        bytes[..32].copy_from_slice(&self.position.0);
        bytes[32..34].copy_from_slice(&self.score.bits().to_le_bytes());
        bytes[34..36].copy_from_slice(&self.best.map_or(0, Move::bits).to_le_bytes());
        bytes[36..38].copy_from_slice(&self.ply.to_le_bytes());
        bytes[38] = self.result.map_or(0, |result| (result as i8).cast_unsigned());
        bytes
    }
}
