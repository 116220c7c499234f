//! HuffmanCodedPosAndEval, the training record of Apery and dlshogi.

use rsshogi::board::{self, HuffmanCodedPos};
use yonabe_engine::{Color, Move, PieceKind, Position, PositionError, Square};

use super::Example;
use super::example::{foreign_score, word};
use crate::GameResult;

/// A move is its destination, its origin and this bit. A drop's origin is 81 and up, by kind.
const PROMOTION: u16 = 1 << 14;

impl Example {
    /// The size of an hcpe record.
    pub const HCPE_BYTES: usize = 38;

    /// As an hcpe record, which has no move number, and only a draw to say that there is no result.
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
        Ok(bytes)
    }

    pub(super) fn from_hcpe(bytes: &[u8]) -> Result<Self, String> {
        let coded = HuffmanCodedPos { data: bytes[..32].try_into().expect("a record is whole") };
        let sfen =
            board::Position::huffman_coded_pos_unpack(&coded).map_err(|it| it.to_string())?;
        let position = sfen.parse::<Position>().map_err(|error| error.to_string())?.with_ply(1);
        let result = match (bytes[36], position.side_to_move()) {
            (0, _) => GameResult::Draw,
            (1, Color::Black) | (2, Color::White) => GameResult::Win,
            (1 | 2, _) => GameResult::Loss,
            (other, _) => return Err(format!("its result is {other}, and not 0, 1 or 2")),
        };
        Self::new(
            &position,
            foreign_score(word(bytes, 32)),
            decode_move(word(bytes, 34)),
            Some(result),
        )
    }
}

fn encode_move(mv: Move) -> u16 {
    let origin = mv.from().map(Square::index).or(mv.dropped().map(|it| Square::COUNT + it.index()));
    (mv.to().index() | origin.unwrap_or(0) << 7) as u16 | (PROMOTION * u16::from(mv.is_promotion()))
}

fn decode_move(bits: u16) -> Option<Move> {
    let (to, origin) = (*Square::ALL.get(usize::from(bits & 127))?, usize::from(bits >> 7 & 127));
    match Square::ALL.get(origin) {
        Some(&from) => (from != to).then(|| Move::step(from, to, bits & PROMOTION != 0)),
        None => {
            let is_it = |kind: &PieceKind| kind.index() == origin - Square::COUNT;
            PieceKind::IN_HAND.into_iter().find(is_it).map(|kind| Move::drop(kind, to))
        }
    }
}
