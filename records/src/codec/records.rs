//! The records of a shard, in blocks of columns.

use std::io::{self, Read, Write};

use yonabe_engine::{Move, PackedSfen, Score};

use super::bytes::{Reader, put_column};
use super::error::ShardError;
use crate::{Label, LabelKind, Origin, Record};

/// Few enough records that a decompressed block stays in the processor's cache.
const BLOCK_RECORDS: usize = 4096;
const POSITION_BYTES: usize = 32;
/// Position, ply, game, origin, family, kind of label, score and best move.
const RECORD_BYTES: usize = POSITION_BYTES + 2 + 4 + 1 + 2 + 1 + 2 + 2;

pub fn encode(records: &[Record], frame: &mut dyn Write) -> io::Result<()> {
    let mut out = Vec::new();
    for block in records.chunks(BLOCK_RECORDS) {
        out.clear();
        // Positions stay whole, so that zstd finds what each shares with those just before it.
        block.iter().for_each(|record| out.extend(record.position.0));
        put_column(&mut out, block, |record| record.ply.to_le_bytes());
        put_column(&mut out, block, |record| record.game.to_le_bytes());
        put_column(&mut out, block, |record| encode_origin(record.origin));
        put_column(&mut out, block, |record| encode_label(record.label));
        frame.write_all(&out)?;
        frame.flush()?;
    }
    Ok(())
}

pub fn decode(mut frame: impl Read, count: usize, games: usize) -> Result<Vec<Record>, ShardError> {
    let mut records = Vec::with_capacity(count);
    let mut buffer = vec![0; count.min(BLOCK_RECORDS) * RECORD_BYTES];
    while records.len() < count {
        let (done, rows) = (records.len(), (count - records.len()).min(BLOCK_RECORDS));
        let block = &mut buffer[..rows * RECORD_BYTES];
        frame.read_exact(block).map_err(ShardError::malformed)?;
        decode_block(block, rows, &mut records)?;
        check_games(&records[done..], games)?;
    }
    match frame.read(&mut [0]).map_err(ShardError::malformed)? {
        0 => Ok(records),
        _ => Err(ShardError::malformed("there are more records than the header says")),
    }
}

fn decode_block(block: &[u8], rows: usize, records: &mut Vec<Record>) -> Result<(), ShardError> {
    let mut input = Reader::new(block);
    let (positions, _) = input.take(rows * POSITION_BYTES)?.as_chunks();
    let (plies, games) = (input.column(rows)?, input.column(rows)?);
    let (origins, labels) = (input.column(rows)?, input.column(rows)?);
    for (row, &position) in positions.iter().enumerate() {
        let (Some(origin), Some(label)) =
            (decode_origin(origins.get(row)), decode_label(labels.get(row)))
        else {
            let index = records.len();
            return Err(ShardError::Malformed(format!("record {index} has an impossible field")));
        };
        records.push(Record {
            position: PackedSfen(position),
            ply: u16::from_le_bytes(plies.get(row)),
            game: u32::from_le_bytes(games.get(row)),
            origin,
            label,
        });
    }
    Ok(())
}

pub fn check_games(records: &[Record], games: usize) -> Result<(), ShardError> {
    match records.iter().find(|record| record.game as usize >= games) {
        None => Ok(()),
        Some(Record { game, .. }) => {
            Err(ShardError::Malformed(format!("a record is of game {game}, but there are {games}")))
        }
    }
}

fn encode_origin(origin: Origin) -> [u8; 3] {
    match origin {
        Origin::Played => [0, 0, 0],
        Origin::Sibling { family } => [1, family as u8, (family >> 8) as u8],
        Origin::Neighbour => [2, 0, 0],
    }
}

#[inline]
fn decode_origin([tag, family @ ..]: [u8; 3]) -> Option<Origin> {
    match tag {
        0 => Some(Origin::Played),
        1 => Some(Origin::Sibling { family: u16::from_le_bytes(family) }),
        2 => Some(Origin::Neighbour),
        _ => None,
    }
}

fn encode_label(label: Option<Label>) -> [u8; 5] {
    let Some(Label { score, best, kind }) = label else { return [0; 5] };
    let tag = match kind {
        LabelKind::Static => 1,
        LabelKind::Search => 2,
    };
    let (score, best) = (score.bits().to_le_bytes(), best.map_or(0, Move::bits).to_le_bytes());
    [tag, score[0], score[1], best[0], best[1]]
}

/// `None` if the bytes are impossible; `Some(None)` for a record without a label.
#[inline]
fn decode_label([tag, score_low, score_high, best @ ..]: [u8; 5]) -> Option<Option<Label>> {
    let kind = match tag {
        0 => return Some(None),
        1 => LabelKind::Static,
        2 => LabelKind::Search,
        _ => return None,
    };
    let score = Score::from_bits(i16::from_le_bytes([score_low, score_high]))?;
    let best = match u16::from_le_bytes(best) {
        0 => None,
        bits => Some(Move::from_bits(bits)?),
    };
    Some(Some(Label { score, best, kind }))
}
