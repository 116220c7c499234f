//! Checking every stored byte of a run.

use serde::Serialize;

use crate::catalogue::Files;
use crate::{Catalogue, Error, Result, ShardEntry, Store};

/// What [`Catalogue::verify`] checked, and what it found wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Verification {
    /// Sound shards.
    pub shards: u64,
    /// The records in them.
    pub records: u64,
    /// Sound nets.
    pub nets: u64,
    /// Sound checkpoints.
    pub checkpoints: u64,
    /// One sentence for each thing that is wrong.
    pub problems: Vec<String>,
}

impl Catalogue {
    /// Checks SQLite's pages and references, and every file's hash, checksum and contents.
    ///
    /// It changes nothing, and may run beside a daemon.
    pub fn verify(&self) -> Result<Verification> {
        let mut report =
            Verification { problems: self.check_integrity(), ..Verification::default() };
        if !report.problems.is_empty() {
            return Ok(report); // A damaged catalogue cannot say which files there should be.
        }
        let (store, Files { shards, nets, books, checkpoint }) = (self.store(), self.files()?);

        // A daemon deletes what is superseded, so a fault counts only if the file is still wanted.
        for entry in &shards {
            match check_shard(store, entry) {
                Ok(()) => {
                    report.shards += 1;
                    report.records += entry.counts.records;
                }
                Err(problem) if self.keeps_shard(entry.id)? => report.problems.push(problem),
                Err(_) => {}
            }
        }
        for id in nets {
            match store.net(id) {
                Ok(_) => report.nets += 1,
                Err(error) if self.net(id)?.is_some_and(|net| net.kept) => {
                    report.problems.push(error.to_string());
                }
                Err(_) => {}
            }
        }
        report
            .problems
            .extend(books.into_iter().filter_map(|id| Some(store.book(id).err()?.to_string())));
        match checkpoint.map(|id| store.checkpoint(id)) {
            Some(Ok(_)) => report.checkpoints += 1,
            Some(Err(error)) if self.checkpoint()? == checkpoint => {
                report.problems.push(error.to_string());
            }
            Some(Err(_)) | None => {}
        }
        Ok(report)
    }
}

fn check_shard(store: &Store, entry: &ShardEntry) -> Result<(), String> {
    let found = store.describe_shard(entry.id).map_err(|error| error.to_string())?;
    let path = store.shard_path(entry.id);
    if found.id != entry.id {
        Err(Error::Altered(path).to_string())
    } else if (found.bytes, found.counts) != (entry.bytes, entry.counts) {
        Err(format!("{} does not hold what the catalogue says it does", path.display()))
    } else {
        Ok(())
    }
}
