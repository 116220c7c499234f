//! Reads the user's own openings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use yonabe_engine::{Color, Game};

use crate::rules::ending_on_the_board;

/// The openings in a text file, one a line: a bare SFEN or the argument of USI's `position`.
///
/// Blank lines and everything after `#` are ignored, as are a byte-order mark, CRLF, and a
/// line that ends on the same position as an earlier one.
#[derive(Clone, Debug)]
pub struct OpeningFile {
    /// The openings, in the file's order. There is at least one.
    pub openings: Vec<Game>,
}

/// Why an opening file was refused.
#[derive(Debug, thiserror::Error)]
pub enum OpeningFileError {
    /// The file could not be read.
    #[error("cannot read the opening file {path}: {cause}")]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A line is not a position that a game can start from.
    #[error("{path}, line {line}: {cause}; mend the line or put # before it")]
    BadLine {
        /// The file.
        path: PathBuf,
        /// The line's number, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The file has nothing but comments and blank lines.
    #[error("{0} holds no opening; write one a line, such as `startpos moves 7g7f 3c3d`")]
    Empty(PathBuf),
}

impl OpeningFile {
    /// Reads and checks the whole file.
    pub fn read(path: &Path) -> Result<Self, OpeningFileError> {
        let bytes = fs::read(path)
            .map_err(|cause| OpeningFileError::Unreadable { path: path.into(), cause })?;
        // Openings are ASCII. Comments may be in any encoding, and are often in Shift_JIS.
        let text = String::from_utf8_lossy(&bytes);

        let mut file = Self { openings: Vec::new() };
        let mut seen = HashSet::new();
        for (line, content) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let content = content.split_once('#').map_or(content, |(before, _)| before).trim();
            if content.is_empty() {
                continue;
            }
            let opening = parse_opening(content).map_err(|cause| OpeningFileError::BadLine {
                path: path.into(),
                line,
                cause,
            })?;
            if seen.insert(opening.position().key()) {
                file.openings.push(opening);
            }
        }
        if file.openings.is_empty() { Err(OpeningFileError::Empty(path.into())) } else { Ok(file) }
    }
}

fn parse_opening(text: &str) -> Result<Game, String> {
    let game = text.parse::<Game>().map_err(|error| error.to_string())?;
    if [Color::Black, Color::White].into_iter().any(|side| game.position().king(side).is_none()) {
        return Err("a game needs both kings".to_owned());
    }
    if ending_on_the_board(&game).is_some() {
        return Err("the game is already over".to_owned());
    }
    Ok(game)
}
