//! YaneuraOu's `.db`: an `sfen` line for each position, and then a line for each of its moves, with
//! the reply, the score, the depth and the count. Any of those may be `none`, or empty.

use std::fmt;
use std::str::FromStr;

use super::{Book, BookMove};
use crate::{Position, Score};

/// Why some text is not a book.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct BookError {
    /// The line's number, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: String,
}

impl Book {
    /// The first line of a book's text, which a reader does without.
    pub(crate) const HEADER: &str = "#YANEURAOU-DB2016 1.00";

    /// Reads a book's file. Its comments may be in any encoding.
    pub fn from_bytes(file: &[u8]) -> Result<Self, BookError> {
        String::from_utf8_lossy(file).parse()
    }

    fn read_line(&mut self, line: &str, position: &mut Option<Position>) -> Result<(), String> {
        if let Some(sfen) = line.strip_prefix("sfen ") {
            *position = Some(sfen.parse().map_err(|error| format!("{error}"))?);
            return Ok(());
        }
        let position = position.as_ref().ok_or("expected `sfen` and a position")?;
        let fields: Vec<_> = line.split([' ', '\t']).collect();
        if matches!(fields[0], "none" | "None" | "resign") {
            return Ok(());
        }
        let new = BookMove {
            mv: fields[0].parse().map_err(|error| format!("{error}"))?,
            score: number(fields.get(2))?.map(Score::eval),
            weight: number(fields.get(4))?.map_or(1, |count: u64| count.min(1 << 31) as u32),
        };
        self.add(position, new).then_some(()).ok_or_else(|| match position.pack() {
            Some(_) => format!("{} is illegal in {position}", new.mv),
            None => "its position lacks a king".into(),
        })
    }
}

fn number<T: FromStr>(field: Option<&&str>) -> Result<Option<T>, String> {
    let field = field.filter(|field| !field.is_empty() && !field.eq_ignore_ascii_case("none"));
    field.map(|it| it.parse().map_err(|_| format!("{it:.20} is not a whole number"))).transpose()
}

impl FromStr for Book {
    type Err = BookError;

    fn from_str(text: &str) -> Result<Self, BookError> {
        let end = if text.contains('\n') { '\n' } else { '\r' };
        let (mut book, mut position) = (Self::default(), None);
        for (line, content) in (1..).zip(text.trim_start_matches('\u{feff}').split(end)) {
            let content = ["#", "//"].iter().fold(content, |content, comment| {
                content.split_once(comment).map_or(content, |(before, _)| before).trim()
            });
            if !content.is_empty() {
                book.read_line(content, &mut position)
                    .map_err(|cause| BookError { line, cause })?;
            }
        }
        Ok(book)
    }
}

/// Positions are in the order of their text, as YaneuraOu's `BookOnTheFly` needs them.
impl fmt::Display for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.entries.iter();
        let mut entries: Vec<_> =
            entries.map(|(packed, entry)| (entry.position(packed).to_string(), entry)).collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        writeln!(f, "{}", Self::HEADER)?;
        for (sfen, entry) in entries {
            writeln!(f, "sfen {sfen}")?;
            for BookMove { mv, score, weight } in &entry.moves {
                // It passes over a move whose depth is below 16, unless told not to.
                match score {
                    Some(score) => writeln!(f, "{mv} none {} 32 {weight}", score.get())?,
                    None => writeln!(f, "{mv} none none 32 {weight}")?,
                }
            }
        }
        Ok(())
    }
}
