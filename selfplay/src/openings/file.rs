//! Reads the user's own openings.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use yonabe_engine::{Color, Game};
use yonabe_records::{ReadError, read_positions};

use crate::rules::ending_on_the_board;

/// The openings in a text file, one a line: a bare SFEN or the argument of USI's `position`.
///
/// Blank lines and everything after `#` are ignored, and so is a line that ends on the same
/// position as an earlier one.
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
        line: u64,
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
        let bad_line = |line, cause| OpeningFileError::BadLine { path: path.into(), line, cause };
        let listed = File::open(path).map_err(ReadError::from).and_then(read_positions);
        let listed = listed.map_err(|error| match error {
            ReadError::Line(line, cause) => bad_line(line, cause),
            ReadError::Io(cause) => OpeningFileError::Unreadable { path: path.into(), cause },
            other => {
                OpeningFileError::Unreadable { path: path.into(), cause: io::Error::other(other) }
            }
        })?;

        let (mut file, mut seen) = (Self { openings: Vec::new() }, HashSet::new());
        for (line, opening) in listed {
            check_playable(&opening).map_err(|cause| bad_line(line, cause.into()))?;
            if seen.insert(opening.position().key()) {
                file.openings.push(opening);
            }
        }
        if file.openings.is_empty() { Err(OpeningFileError::Empty(path.into())) } else { Ok(file) }
    }
}

fn check_playable(game: &Game) -> Result<(), &'static str> {
    if Color::ALL.into_iter().any(|side| game.position().king(side).is_none()) {
        return Err("a game needs both kings");
    }
    ending_on_the_board(game).map_or(Ok(()), |_| Err("the game is already over"))
}
