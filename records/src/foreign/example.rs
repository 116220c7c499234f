//! A labelled position as other trainers take it, and its PackedSfenValue.

use yonabe_engine::{Move, PackedSfen, Position, Score};

use crate::GameResult;

/// The binary formats have no value for "no result", and other programs read any value outside
/// their three as nonsense. They all ignore a record's last byte, so this is written there.
pub(super) const NO_RESULT: u8 = 0x80;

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

    /// As YaneuraOu's PackedSfenValue. With no result it has a mark in its padding, but programs
    /// that do not know the mark read a draw.
    pub fn to_psv(&self) -> [u8; Self::PSV_BYTES] {
        let mut bytes = [0; _];
        bytes[..32].copy_from_slice(&self.position.0);
        bytes[32..34].copy_from_slice(&self.score.bits().to_le_bytes());
        bytes[34..36].copy_from_slice(&self.best.map_or(0, Move::bits).to_le_bytes());
        bytes[36..38].copy_from_slice(&self.ply.to_le_bytes());
        match self.result {
            Some(result) => bytes[38] = (result as i8).cast_unsigned(),
            None => bytes[39] = NO_RESULT,
        }
        bytes
    }

    pub(super) fn from_psv(bytes: &[u8]) -> Result<Self, String> {
        let packed = PackedSfen(bytes[..32].try_into().expect("a record is whole"));
        let position = packed.unpack().map_err(|error| error.to_string())?;
        let result = match bytes[38].cast_signed() {
            -1 => Some(GameResult::Loss),
            0 => (bytes[39] != NO_RESULT).then_some(GameResult::Draw),
            1 => Some(GameResult::Win),
            other => return Err(format!("its result is {other}, and not -1, 0 or 1")),
        };
        let (score, best) = (foreign_score(word(bytes, 32)), Move::from_bits(word(bytes, 34)));
        Self::new(&position.with_ply(word(bytes, 36)), score, best, result)
    }

    /// Some programs put a code for resigning or declaring in the place of `best`, and it is dropped.
    pub(super) fn new(
        position: &Position,
        score: Score,
        best: Option<Move>,
        result: Option<GameResult>,
    ) -> Result<Self, String> {
        let (best, ply) = (best.filter(|&mv| position.is_legal(mv)), position.ply());
        let position = position.pack().ok_or("a label's position needs both kings")?;
        Ok(Self { position, score, best, ply, result })
    }
}

pub(super) fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

/// Some programs write a mate as the largest number that fits.
pub(super) fn foreign_score(bits: u16) -> Score {
    let bits = bits.cast_signed();
    Score::from_bits(bits).unwrap_or(if bits > 0 { Score::mate_in(1) } else { Score::mated_in(2) })
}
