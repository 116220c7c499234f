//! Other people's file formats.
//!
//! A [`Reader`] tells a file's format by its contents, and streams what is in it. Games are read by
//! `kif` (with `japanese` for its moves), `csa` (with `server` for a server's verdict), `jkf` and
//! `usi`, which leave the rules to `transcript`.

mod book;
mod csa;
mod diagram;
mod example;
mod format;
mod hcpe;
mod hcpe3;
mod input;
mod japanese;
mod jkf;
mod jsonl;
mod kif;
mod lines;
mod notation;
mod reader;
mod server;
mod transcript;
mod unsupported;
mod usi;

use std::{fmt, io};

pub use self::book::read_book;
pub use self::example::Example;
pub use self::format::Format;
pub use self::notation::{NotationError, kif_as_shift_jis, to_csa, to_kif};
pub use self::reader::Reader;
pub use self::usi::read_positions;
use crate::GameRecord;

/// Something that a file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// The main line of a game. A position on its own is a game with no move.
    Game(Box<ForeignGame>),
    /// A position with a score.
    Label(Example),
}

/// A game from elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForeignGame {
    /// Black and White, or empty where the record names nobody.
    pub players: [String; 2],
    /// Its legal moves, and its ending.
    pub record: GameRecord,
}

/// What is wrong with a file, and where.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// It could not be read.
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
    /// It is of no format that we know.
    #[error(
        "it is not KIF, KI2, CSA, JKF, USI, SFEN, JSON Lines, PackedSfenValue, hcpe, hcpe3 or \
         YaneuraOu's book"
    )]
    Unknown,
    /// It is of a format that we know and do not read.
    #[error("it is {0}")]
    Unsupported(&'static str),
    /// It has nothing but blanks and comments.
    #[error("it holds no game, position or label")]
    Empty,
    /// A line of text is at fault.
    #[error("line {0}: {1}")]
    Line(u64, String),
    /// A move is at fault, in a format that has no lines.
    #[error("move {0}: {1}")]
    Move(u64, String),
    /// A binary record is at fault.
    #[error("record {0}: {1}")]
    Record(u64, String),
}

/// The complaint about `text`, which is cut short and has no control characters.
fn quoting(text: &str, complaint: impl fmt::Display) -> String {
    format!("`{:.40}` {complaint}", text.replace(char::is_control, " "))
}
