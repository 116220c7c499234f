//! Following a run, so that its latest champion plays each game.

use std::io;
use std::path::{Path, PathBuf};

use super::options::HANDWRITTEN;
use crate::LoadError;

/// Gives the file of the champion of the run in a directory, or `None` if that is the hand-written
/// evaluation. The caller has it, since the engine knows nothing of runs.
pub type FindChampion = fn(&Path) -> io::Result<Option<PathBuf>>;

pub(super) struct Champion {
    find: FindChampion,
    /// A run's directory, and its champion as an `EvalFile`.
    found: Option<(String, String)>,
}

impl Champion {
    pub(super) fn new(find: FindChampion) -> Self {
        Self { find, found: None }
    }

    /// Has the run looked at again. Between two calls, the champion stays the same.
    pub(super) fn forget(&mut self) {
        self.found = None;
    }

    /// The `EvalFile` of the champion in `run_dir`, unless that is empty.
    pub(super) fn of(&mut self, run_dir: &str) -> Result<Option<&str>, LoadError> {
        self.found.take_if(|(dir, _)| dir != run_dir);
        if self.found.is_none() && !run_dir.is_empty() {
            let file = (self.find)(run_dir.as_ref())
                .map_err(|error| LoadError::Read("run", run_dir.into(), error))?;
            let file = file.map_or(HANDWRITTEN.into(), |file| file.display().to_string());
            self.found = Some((run_dir.into(), file));
        }
        Ok(self.found.as_ref().map(|(_, file)| file.as_str()))
    }
}
