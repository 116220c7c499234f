//! Telling a file's format from its first bytes.

use serde::Serialize;
use yonabe_engine::Move;

use super::lines::Lines;
use super::{Example, ReadError, csa, hcpe3, kif, unsupported, usi};

/// What YaneuraOu's binary book begins with.
pub(super) const YBB_SIGNATURE: &[u8; 16] = b"YANE-BINBOOK-V1\0";

/// The formats that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// KIF or KI2, with or without a board diagram.
    Kif,
    /// CSA, up to version 3.
    Csa,
    /// JSON Kifu Format.
    Jkf,
    /// A `position` command or an SFEN on each line.
    Usi,
    /// YaneuraOu's `.db` or `.ybb`, for its positions.
    Book,
    /// An object with `sfen` and `cp` on each line.
    Jsonl,
    /// PackedSfenValue.
    Psv,
    /// HuffmanCodedPosAndEval.
    Hcpe,
    /// dlshogi's games, with a score for each move.
    Hcpe3,
}

type Decode = fn(&[u8]) -> Result<Example, String>;

impl Format {
    /// Whether it holds labels, and not games.
    pub const fn has_labels(self) -> bool {
        matches!(self, Self::Jsonl | Self::Psv | Self::Hcpe | Self::Hcpe3)
    }

    pub(super) fn of(head: &[u8]) -> Result<Self, ReadError> {
        let is_utf16 = [b"\xff\xfe", b"\xfe\xff"].iter().any(|mark| head.starts_with(*mark));
        match unsupported::by_signature(head) {
            Some(name) => Err(ReadError::Unsupported(name)),
            None if head.starts_with(YBB_SIGNATURE) => Ok(Self::Book),
            None if head.contains(&0) && !is_utf16 => Self::of_binary(head),
            None => Self::of_text(head),
        }
    }

    fn of_binary(head: &[u8]) -> Result<Self, ReadError> {
        let sound = |format: Self| {
            let (size, decode) = format.codec();
            head.chunks_exact(size).take(32).filter(|record| decode(record).is_ok()).count()
        };
        // A position of either kind can pass for one of the other, but not at the wrong stride.
        let fits = |format: Self| head.len().is_multiple_of(format.codec().0);
        let likelier = std::cmp::max_by_key(Self::Hcpe, Self::Psv, |&it| (sound(it), fits(it)));
        // An hcpe3 file begins with a position too, and so can pass for one record of hcpe.
        match sound(likelier) {
            0 | 1 if head.len() > Example::PSV_BYTES && hcpe3::is_telling(head) => Ok(Self::Hcpe3),
            0 => Err(unsupported::as_pack(head).map_or(ReadError::Unknown, ReadError::Unsupported)),
            _ => Ok(likelier),
        }
    }

    fn of_text(head: &[u8]) -> Result<Self, ReadError> {
        let (mut lines, mut is_empty) = (Lines::new(head), true);
        // A title, or some other line that tells nothing, may come first.
        while let Some((_, line)) = lines.next()? {
            if let Some(name) = unsupported::by_line(&line) {
                return Err(ReadError::Unsupported(name));
            }
            match line.chars().next() {
                _ if line.starts_with("#YANEURAOU-DB") => return Ok(Self::Book),
                Some('#') => {}
                Some('{') if line.contains(r#""sfen""#) => return Ok(Self::Jsonl),
                Some('{') => return Self::of_json(&(line + &lines.rest(usize::MAX)?)),
                _ if line.starts_with("sfen ") => return Self::after_sfen(lines),
                _ if usi::is_telling(&line) => return Ok(Self::Usi),
                _ if csa::is_telling(&line) => return Ok(Self::Csa),
                _ if kif::is_telling(&line) => return Ok(Self::Kif),
                _ => is_empty = false,
            }
        }
        Err(if is_empty { ReadError::Empty } else { ReadError::Unknown })
    }

    fn of_json(text: &str) -> Result<Self, ReadError> {
        let has = |key| text.contains(&format!(r#""{key}""#));
        let is_jkf = has("moves") && (has("header") || has("piece"));
        is_jkf.then_some(Self::Jkf).ok_or(ReadError::Unsupported(unsupported::OTHER_JSON))
    }

    /// Three formats begin with an `sfen` line, and the next tells them apart.
    fn after_sfen(mut lines: Lines) -> Result<Self, ReadError> {
        let line = lines.next_uncommented()?.unwrap_or_default().1;
        let words: Vec<_> = line.split_whitespace().collect();
        let is_field = |word: &&str| *word == "none" || word.parse::<i32>().is_ok();
        match words[..] {
            ["move" | "score", _] => Err(ReadError::Unsupported(unsupported::PLAIN_LABELS)),
            [mv, ..] if mv.parse::<Move>().is_ok() && words.iter().any(is_field) => Ok(Self::Book),
            _ => Ok(Self::Usi),
        }
    }

    /// The size of a record, and its decoder, for PackedSfenValue or hcpe.
    pub(super) fn codec(self) -> (usize, Decode) {
        match self {
            Self::Hcpe => (Example::HCPE_BYTES, Example::from_hcpe),
            _ => (Example::PSV_BYTES, Example::from_psv),
        }
    }
}
