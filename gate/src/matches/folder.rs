//! A match that is kept outside any run.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;
use yonabe_records::{Fingerprint, GameRecord, Shard, to_csa, to_kif};
use yonabe_stage::FileLock;
use yonabe_stage::files::{self, FileError, write_atomically};

use super::Terms;

const TERMS: &str = "match.json";
const LOCK: &str = "match.lock";

/// The form in which games are saved for people and other programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// KIF in UTF-8, as `.kifu`.
    Kif,
    /// CSA, as `.csa`.
    Csa,
}

/// A directory with a match's terms, its games for reading, and the shards that it resumes from.
#[derive(Debug)]
pub struct MatchFolder {
    dir: PathBuf,
    notation: Notation,
    names: [String; 2],
    games: usize,
    _lock: FileLock,
}

/// Why a match's directory cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    /// A file could not be read, or is not what it should be.
    #[error("cannot use {path}: {cause}")]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A file could not be written.
    #[error(transparent)]
    Write(#[from] FileError),
    /// The directory holds something else.
    #[error("{0} is neither empty nor a match; choose another directory")]
    Occupied(PathBuf),
    /// Another process has the directory.
    #[error("a match is being played in {0}; wait for it, or choose another directory")]
    Busy(PathBuf),
    /// The directory holds a match under other terms.
    #[error(
        "the match in {dir} has other settings ({difference}); repeat them, or choose another directory"
    )]
    OtherTerms {
        /// The directory.
        dir: PathBuf,
        /// The first setting that differs, with both values.
        difference: String,
    },
}

impl MatchFolder {
    /// Starts a match in `dir`, or reopens the one that is there and returns its games.
    ///
    /// Once it has games, the terms must stay the same in all but the number of games.
    /// `names` are the sides' names in the saved games.
    pub fn open(
        dir: &Path,
        terms: &Terms,
        names: [String; 2],
        notation: Notation,
    ) -> Result<(Self, Vec<GameRecord>), FolderError> {
        let path = dir.join(TERMS);
        fs::create_dir_all(dir).map_err(at(dir))?;
        let is_content = |name: &String| name != LOCK && name != TERMS && !name.starts_with('.');
        let has_content = files::list(dir)?.iter().any(is_content);
        let stored = match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound && !has_content => None,
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(at(&path)(cause)),
            file => {
                let stored = file.ok().and_then(|file| serde_json::from_slice::<Value>(&file).ok());
                let ours = stored.filter(|stored| stored["sides"].is_array());
                Some(ours.ok_or_else(|| FolderError::Occupied(dir.into()))?)
            }
        };
        let lock = FileLock::try_take(&dir.join(LOCK))?;
        let lock = lock.ok_or_else(|| FolderError::Busy(dir.into()))?;

        let mut folder = Self { dir: dir.into(), notation, names, games: 0, _lock: lock };
        let games = folder.read_games()?;
        let wanted = without_paths("", serde_json::to_value(terms).map_err(at(&path))?);
        let binding = stored.filter(|_| has_content).map(|stored| without_paths("", stored));
        if let Some(difference) = binding.and_then(|stored| difference(&stored, &wanted)) {
            return Err(FolderError::OtherTerms { dir: dir.into(), difference });
        }
        write_atomically(&path, format!("{wanted:#}\n").as_bytes())?;
        Ok((folder, games))
    }

    /// Saves the next games. The shard is written last, so after a crash they are played again.
    pub fn store(&mut self, batch: &Shard) -> Result<(), FolderError> {
        for (index, game) in (self.games..).zip(&batch.games) {
            let names = [index % 2, 1 - index % 2].map(|side| self.names[side].as_str());
            let (extension, text) = match self.notation {
                Notation::Kif => ("kifu", to_kif(game, names)),
                Notation::Csa => ("csa", to_csa(game, names)),
            };
            let path = self.dir.join(format!("{:06}.{extension}", index + 1));
            write_atomically(&path, text.map_err(at(&path))?.as_bytes())?;
        }
        write_atomically(&self.next_shard(), &batch.encode())?;
        self.games += batch.games.len();
        Ok(())
    }

    fn read_games(&mut self) -> Result<Vec<GameRecord>, FolderError> {
        let mut games = Vec::new();
        loop {
            let path = self.next_shard();
            if !path.try_exists().map_err(at(&path))? {
                return Ok(games);
            }
            let shard = Shard::decode(&fs::read(&path).map_err(at(&path))?).map_err(at(&path))?;
            if shard.games.is_empty() {
                return Err(at(&path)("it holds no games"));
            }
            games.extend(shard.games);
            self.games = games.len();
        }
    }

    /// Shards are named for their first game, so each leads to the next.
    fn next_shard(&self) -> PathBuf {
        self.dir.join("shards").join(format!("{:06}.shard", self.games + 1))
    }
}

fn at<E: ToString>(path: &Path) -> impl Fn(E) -> FolderError {
    move |cause| FolderError::File { path: path.into(), cause: cause.to_string() }
}

/// A saved match gets shared, so a path or a command with arguments is kept only as its hash,
/// which is enough to tell that it has changed.
fn without_paths(key: &str, value: Value) -> Value {
    match value {
        Value::String(text)
            if text.contains(['/', '\\']) || key == "command" && text.contains(' ') =>
        {
            format!("sha256:{}", Fingerprint::of(text.as_bytes()).short()).into()
        }
        Value::Array(items) => items.into_iter().map(|item| without_paths(key, item)).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, it)| (key.clone(), without_paths(&key, it))).collect()
        }
        other => other,
    }
}

/// The first setting that has changed, in words.
fn difference(stored: &Value, wanted: &Value) -> Option<String> {
    // A setting that is not in use may be left out.
    let mut keys = wanted.as_object()?.keys().chain(stored.as_object()?.keys());
    let key = keys.find(|&key| key != "max_games" && stored[key] != wanted[key])?;
    Some(format!("`{key}` was {} and is now {}", stored[key], wanted[key]))
}
