//! The files that pass between the daemon and its workers.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use yonabe_records::ShardId;
use yonabe_stage::files::{FileError, Result, list, remove, write_atomically};

use crate::Error;

/// Both ends have to be the same release, since nothing else says that they make the same shards.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Descriptions, each named by its hash.
const UNITS: &str = "units";
/// What workers made of them, under the same names.
const RESULTS: &str = "results";
/// The job array that is in the queue, its script and its logs.
const ARRAY: &str = "array";
/// Files that many units need.
const SHARED: &str = "shared";

/// A folder that the daemon and every node can see under one path.
#[derive(Clone, Debug)]
pub struct Spool(PathBuf);

/// What a worker made of a unit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Output {
    /// How long it took. [`serve`](crate::serve) fills this in.
    pub seconds: f64,
    /// Anything small that the daemon should hear.
    pub note: Value,
    /// The unit's file.
    #[serde(skip)]
    pub file: Vec<u8>,
}

/// A description, or the first line of a result. This much has to be read alike by every version.
#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: String,
    contents: T,
}

/// A job array.
#[derive(Serialize, Deserialize)]
pub(crate) struct Array {
    /// Unique, so that a straggler of one array never does a task of the next.
    pub name: String,
    /// The names of each task's units.
    pub tasks: Vec<Vec<String>>,
}

impl Array {
    pub(crate) fn new(tasks: Vec<Vec<String>>) -> Self {
        Self {
            name: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros().to_string(),
            tasks,
        }
    }
}

impl Spool {
    /// The spool in `dir`, which need not exist yet.
    pub fn new(dir: &Path) -> Result<Self> {
        std::path::absolute(dir).map(Self).map_err(FileError::of("find", dir))
    }

    /// Leaves a file for the workers. `name` has to stand for these contents and no others.
    pub fn share(&self, name: &str, contents: &[u8]) -> Result<()> {
        write_atomically(&self.path(SHARED, name), contents)
    }

    /// Reads a file that was [shared](Self::share).
    pub fn shared(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.path(SHARED, name);
        fs::read(&path).map_err(FileError::of("read", &path))
    }

    /// Whether it may have jobs in the queue.
    pub fn is_in_use(&self) -> bool {
        self.0.join(ARRAY).exists()
    }

    pub(crate) fn dir(&self) -> &Path {
        &self.0
    }

    /// The name of its jobs, which no other spool's have.
    pub(crate) fn job_name(&self) -> String {
        format!("yonabe-{}", ShardId::of(self.0.as_os_str().as_encoded_bytes()).short())
    }

    /// Writes a unit's description, and returns its name.
    pub(crate) fn describe(&self, unit: &impl Serialize) -> Result<String, Error> {
        let json = seal(unit)?;
        let name = ShardId::of(&json).to_string();
        write_atomically(&self.path(UNITS, &name), &json)?;
        Ok(name)
    }

    /// A unit's description or why it is refused, unless the unit is done or no longer wanted.
    pub(crate) fn description<U: DeserializeOwned>(
        &self,
        name: &str,
    ) -> Result<Option<Result<U, String>>> {
        let json = read(&self.path(UNITS, name))?.filter(|_| !self.path(RESULTS, name).exists());
        Ok(json.map(|json| {
            unseal(&json, |theirs| {
                format!("the daemon is yonabe {theirs} and the worker {VERSION}")
            })
        }))
    }

    pub(crate) fn put_result(
        &self,
        name: &str,
        result: &Result<Output, String>,
    ) -> Result<(), Error> {
        let file = result.as_ref().map_or(&[][..], |output| &output.file);
        Ok(write_atomically(
            &self.path(RESULTS, name),
            &[&seal(result)?, &b"\n"[..], file].concat(),
        )?)
    }

    /// The units that have a result.
    pub(crate) fn results(&self) -> Result<Vec<String>> {
        list(&self.0.join(RESULTS))
    }

    pub(crate) fn result(&self, name: &str) -> Result<Result<Output, String>> {
        let bytes = read(&self.path(RESULTS, name))?.unwrap_or_default();
        let (head, file) =
            bytes.split_at(bytes.iter().position(|&it| it == b'\n').map_or(0, |at| at + 1));
        let result: Result<Result<Output, String>, _> = unseal(head, |theirs| {
            format!("the daemon is yonabe {VERSION} and the worker {theirs}")
        });
        Ok(result.flatten().map(|output| Output { file: file.into(), ..output }))
    }

    /// Lets a unit be done again.
    pub(crate) fn discard_result(&self, name: &str) -> Result<()> {
        remove(&self.path(RESULTS, name))
    }

    /// The description goes first, or a worker could do the unit again in between.
    pub(crate) fn retire(&self, name: &str) -> Result<()> {
        [UNITS, RESULTS].iter().try_for_each(|folder| remove(&self.path(folder, name)))
    }

    /// Retires all but the `wanted` units. A hidden file is one that a worker is still writing.
    pub(crate) fn keep_only(&self, wanted: &HashSet<&String>) -> Result<()> {
        let names = [list(&self.0.join(UNITS))?, self.results()?].concat();
        let is_stale = |name: &&String| !wanted.contains(name) && !name.starts_with('.');
        names.iter().filter(is_stale).try_for_each(|name| self.retire(name))
    }

    /// Writes the list of an array's tasks and the script that runs one, and returns the script.
    pub(crate) fn put_array(&self, array: &Array, script: &str) -> Result<PathBuf, Error> {
        let path = self.path(ARRAY, "job.sh");
        write_atomically(&self.path(ARRAY, "tasks.json"), &serde_json::to_vec(array)?)?;
        write_atomically(&path, script.as_bytes())?;
        Ok(path)
    }

    pub(crate) fn array(&self) -> Result<Option<Array>, Error> {
        let json = read(&self.path(ARRAY, "tasks.json"))?;
        Ok(json.map(|json| serde_json::from_slice(&json)).transpose()?)
    }

    pub(crate) fn log(&self, array: &Array, task: impl std::fmt::Display) -> PathBuf {
        self.path(ARRAY, &format!("{}-{task}.log", array.name))
    }

    pub(crate) fn drop_array(&self) {
        discard_folder(&self.0.join(ARRAY));
    }

    /// Removes all of it.
    pub(crate) fn clear(&self) {
        discard_folder(&self.0);
    }

    fn path(&self, folder: &str, name: &str) -> PathBuf {
        self.0.join(folder).join(name)
    }
}

fn seal(contents: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec(&Envelope { version: VERSION.into(), contents })
}

/// `mismatch` is given the other end's version.
fn unseal<T: DeserializeOwned>(
    json: &[u8],
    mismatch: impl Fn(&str) -> String,
) -> Result<T, String> {
    let garbled = |error| format!("a file of the spool is garbled: {error}");
    let Envelope::<serde::de::IgnoredAny> { version, .. } =
        serde_json::from_slice(json).map_err(garbled)?;
    if version != VERSION {
        return Err(format!("{}; install one version everywhere", mismatch(&version)));
    }
    serde_json::from_slice(json).map(|Envelope { contents, .. }| contents).map_err(garbled)
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == NotFound => Ok(None),
        contents => contents.map(Some).map_err(FileError::of("read", path)),
    }
}

/// On NFS, a log that a task still has open keeps its folder for a while. A later call removes it.
fn discard_folder(dir: &Path) {
    let _ = fs::remove_dir_all(dir);
}
