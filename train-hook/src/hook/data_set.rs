//! Positions as PackedSfenValue files, for the user's trainer.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use yonabe_records::Example;
use yonabe_stage::files::FileError;

use crate::Error;
use crate::data::Sample;

/// Other trainers read a position with no result as a draw. So there are two files: one with every
/// position, to learn scores from, and one with only the positions whose results are real.
pub(super) struct DataSet {
    all: PsvFile,
    with_results: PsvFile,
    most_with_results: u64,
}

struct PsvFile {
    path: PathBuf,
    file: File,
    positions: u64,
}

impl DataSet {
    pub(super) fn create(dir: &Path, name: &str, most_with_results: u64) -> Result<Self, Error> {
        Ok(Self {
            all: PsvFile::create(dir.join(format!("{name}.psv")))?,
            with_results: PsvFile::create(dir.join(format!("{name}-with-results.psv")))?,
            most_with_results,
        })
    }

    pub(super) fn write(&mut self, samples: &[Sample]) -> Result<(), Error> {
        let mut examples = samples.iter().map(Sample::resolved).collect::<Result<Vec<_>, _>>()?;
        self.all.write(&examples)?;
        examples.retain(|example| example.result.is_some());
        let room = self.most_with_results - self.with_results.positions;
        examples.truncate(room.min(examples.len() as u64) as usize);
        Ok(self.with_results.write(&examples)?)
    }

    pub(super) const fn positions(&self) -> u64 {
        self.all.positions
    }

    /// Its part of the job's JSON.
    pub(super) fn description(&self) -> Value {
        let describe = |it: &PsvFile| json!({ "file": it.path, "positions": it.positions });
        let mut description = describe(&self.all);
        description["with_results"] = describe(&self.with_results);
        description
    }
}

impl PsvFile {
    fn create(path: PathBuf) -> Result<Self, FileError> {
        let file = File::create(&path).map_err(FileError::of("write", &path))?;
        Ok(Self { path, file, positions: 0 })
    }

    fn write(&mut self, examples: &[Example]) -> Result<(), FileError> {
        let records: Vec<_> = examples.iter().map(Example::to_psv).collect();
        self.positions += records.len() as u64;
        self.file.write_all(records.as_flattened()).map_err(FileError::of("write", &self.path))
    }
}
