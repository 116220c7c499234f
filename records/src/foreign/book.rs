//! YaneuraOu's books, as text (`.db`) or binary (`.ybb`).

use std::io::Read;

use yonabe_engine::{Book, BookMove, Move, PackedSfen, Score};

use super::example::word;
use super::format::YBB_SIGNATURE;
use super::input::Input;
use super::lines::{Lines, too_long};
use super::{Format, ReadError};

/// A book is read whole. One of this size has about ten million positions.
const MAX_BYTES: usize = 2 << 30;

/// A `.ybb` is a header, an index with an entry for each position, and then all the moves.
const HEADER_BYTES: usize = 32;
const ENTRY_BYTES: usize = 44;

/// Reads a book of either kind, which may be compressed with gzip or zstd.
pub fn read_book(file: impl Read) -> Result<Book, ReadError> {
    let input = Input::open(file)?;
    match Format::of(input.head()) {
        // A book with no header can look like a list of positions.
        Ok(Format::Book | Format::Usi) => read(input),
        Ok(_) | Err(ReadError::Unknown | ReadError::Empty) => {
            Err(ReadError::Unsupported("not a book in YaneuraOu's .db or .ybb format"))
        }
        Err(error) => Err(error),
    }
}

pub(super) fn read(input: Input) -> Result<Book, ReadError> {
    if !input.head().starts_with(YBB_SIGNATURE) {
        let book = Lines::new(input).rest(MAX_BYTES)?.parse::<Book>();
        return book.map_err(|error| ReadError::Line(error.line as u64, error.cause));
    }
    let mut file = Vec::new();
    if input.take(MAX_BYTES as u64 + 1).read_to_end(&mut file)? > MAX_BYTES {
        return Err(too_long("the file", MAX_BYTES).into());
    }
    from_ybb(&file)
}

fn from_ybb(file: &[u8]) -> Result<Book, ReadError> {
    let cut_short = || ReadError::Unsupported("a .ybb book that is cut short");
    let (header, body) = file.split_at_checked(HEADER_BYTES).ok_or_else(cut_short)?;
    // A move and its score, and with the only flag its depth too.
    let move_bytes = match number(header, 24) {
        0 => 4,
        1 => 6,
        _ => return Err(ReadError::Unsupported("a newer kind of .ybb book; convert it to .db")),
    };
    let index_bytes = number(header, 16).saturating_mul(ENTRY_BYTES);
    let (index, moves) = body.split_at_checked(index_bytes).ok_or_else(cut_short)?;

    let mut book = Book::default();
    for (record, entry) in (1..).zip(index.chunks(ENTRY_BYTES)) {
        let fault = |cause| ReadError::Record(record, cause);
        let packed = PackedSfen(*entry.first_chunk().expect("an entry is whole"));
        let position = packed.unpack().map_err(|error| fault(error.to_string()))?;
        let (position, count) = (position.with_ply(word(entry, 40)), usize::from(word(entry, 42)));
        let own = moves.get(number(entry, 32)..).and_then(|rest| rest.get(..count * move_bytes));
        for bytes in own.ok_or_else(cut_short)?.chunks(move_bytes) {
            // As in a `.db`, a code for resigning can stand in the place of a move.
            let Some(mv) = Move::from_bits(word(bytes, 0)) else { continue };
            let score = Some(Score::eval(word(bytes, 2).cast_signed().into()));
            if !book.add(&position, BookMove { mv, score, weight: 0 }) {
                return Err(fault(format!("{mv} is illegal in {position}")));
            }
        }
    }
    Ok(book)
}

fn number(bytes: &[u8], at: usize) -> usize {
    let number = u64::from_le_bytes(*bytes[at..].first_chunk().expect("the field is there"));
    number.try_into().unwrap_or(usize::MAX)
}
