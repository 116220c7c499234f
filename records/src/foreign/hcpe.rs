//! HuffmanCodedPosAndEval, the training record of Apery and dlshogi.

use rsshogi::board::{self, HuffmanCodedPos};
use yonabe_engine::{Color, Move, PieceKind, Position, PositionError, Square};

use super::Example;
use super::example::{NO_RESULT, foreign_score, word};
use crate::GameResult;

/// A move is its destination, its origin and this bit. A drop's origin is 81 and up, by kind.
const PROMOTION: u16 = 1 << 14;

impl Example {
    /// The size of an hcpe record.
    pub const HCPE_BYTES: usize = 38;

    /// As an hcpe record, which has no move number. No result is marked as in [`Self::to_psv`].
    pub fn to_hcpe(&self) -> Result<[u8; Self::HCPE_BYTES], PositionError> {
        let (position, mut bytes) = (self.position.unpack()?, [0; _]);
        let coded = board::position_from_sfen(&position.to_string())
            .ok()
            .and_then(|theirs| theirs.try_to_huffman_coded_pos().ok())
            .ok_or(PositionError::Malformed("hcpe cannot hold it"))?;
        bytes[..32].copy_from_slice(&coded.data);
        bytes[32..34].copy_from_slice(&self.score.bits().to_le_bytes());
        bytes[34..36].copy_from_slice(&self.best.map_or(0, encode_move).to_le_bytes());
        let mover = position.side_to_move();
        bytes[36] = match self.result {
            Some(GameResult::Win) => 1 + mover as u8,
            Some(GameResult::Loss) => 1 + !mover as u8,
            Some(GameResult::Draw) | None => 0,
        };
        bytes[37] = if self.result.is_none() { NO_RESULT } else { 0 };
        Ok(bytes)
    }

    pub(super) fn from_hcpe(bytes: &[u8]) -> Result<Self, String> {
        let position = decode_position(bytes)?;
        let result = decode_result(bytes[36], position.side_to_move())?;
        let result = Some(result).filter(|_| bytes[36..] != [0, NO_RESULT]);
        Self::new(&position, foreign_score(word(bytes, 32)), decode_move(word(bytes, 34)), result)
    }
}

/// The position in the first 32 bytes.
pub(super) fn decode_position(bytes: &[u8]) -> Result<Position, String> {
    let coded = HuffmanCodedPos { data: *bytes.first_chunk().expect("a record is whole") };
    let sfen = board::Position::huffman_coded_pos_unpack(&coded).map_err(|it| it.to_string())?;
    Ok(sfen.parse::<Position>().map_err(|error| error.to_string())?.with_ply(1))
}

/// The two lowest bits name the winner. hcpe2 and hcpe3 say in the next three how the game ended.
pub(super) fn decode_result(byte: u8, mover: Color) -> Result<GameResult, String> {
    match (byte & !0b11100, mover) {
        (0, _) => Ok(GameResult::Draw),
        (1, Color::Black) | (2, Color::White) => Ok(GameResult::Win),
        (1 | 2, _) => Ok(GameResult::Loss),
        _ => Err(format!("its result is {byte}, and not 0, 1 or 2")),
    }
}

fn encode_move(mv: Move) -> u16 {
    let origin = mv.from().map(Square::index).or(mv.dropped().map(|it| Square::COUNT + it.index()));
    (mv.to().index() | origin.unwrap_or(0) << 7) as u16 | (PROMOTION * u16::from(mv.is_promotion()))
}

pub(super) fn decode_move(bits: u16) -> Option<Move> {
    let (to, origin) = (*Square::ALL.get(usize::from(bits & 127))?, usize::from(bits >> 7 & 127));
    match Square::ALL.get(origin) {
        Some(&from) => (from != to).then(|| Move::step(from, to, bits & PROMOTION != 0)),
        None => {
            let is_it = |kind: &PieceKind| kind.index() == origin - Square::COUNT;
            PieceKind::IN_HAND.into_iter().find(is_it).map(|kind| Move::drop(kind, to))
        }
    }
}
