//! The SQLite catalogue: everything that a run knows, apart from the contents of its files.

mod books;
mod column;
mod comparisons;
mod deliveries;
mod events;
mod generations;
mod imports;
mod inventory;
mod lines;
mod matches;
mod nets;
mod nights;
mod problems;
mod pruning;
mod publications;
mod ratings;
mod reviews;
mod run;
mod schema;
mod shards;
mod sources;
mod status;
mod trainings;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub use books::BookEntry;
pub use column::Timestamp;
pub use comparisons::{Comparison, Mistake};
pub use deliveries::{Delivery, Wanted};
pub use events::{Event, Severity};
pub use generations::{Generation, Spent, Stage, StageTime, Verdict, VerdictKind};
pub(crate) use imports::IMPORTED_FROM;
pub(crate) use inventory::{Fate, Files};
pub use lines::{EngineSide, Estimate, Line, LineOrigin, LineScore, LineState, Opening};
pub use matches::{Conclusion, LlrPoint, Match, Pairing, Purpose, Standing};
pub use nets::NetEntry;
pub use nights::Night;
pub use problems::{Problem, Subject};
pub use pruning::Pruned;
pub use publications::{OWN_SITE, Publication};
pub use ratings::Rating;
pub use reviews::{Blunder, Mark, Opinion, Review, ReviewEntry, ReviewedMove, Slide};
pub use run::RunInfo;
use rusqlite::{Connection, Params, Row, TransactionBehavior};
pub(crate) use schema::DRAFT;
pub use shards::{MatchId, Recorded, ShardEntry, ShardKind, ShardSource};
pub use sources::LabelSource;
pub use status::Status;
pub use trainings::{Probe, Training, TrainingDevice};
use yonabe_stage::files;

use crate::{Error, Result, Store};

/// A connection to a run's catalogue, which threads may share.
///
/// Every method is one transaction: after a crash it has happened entirely or not at all. A
/// writable catalogue comes from [`Run::open`](crate::Run::open).
#[derive(Debug)]
pub struct Catalogue {
    connection: Mutex<Connection>,
    store: Store,
}

fn path(dir: &Path) -> PathBuf {
    dir.join("catalogue.sqlite")
}

/// Why a transaction was rolled back.
enum Abort {
    Sqlite(rusqlite::Error),
    Conflict(String),
    Other(Error),
}

impl From<rusqlite::Error> for Abort {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Sqlite(cause)
    }
}

type Sql<T> = Result<T, Abort>;

impl Catalogue {
    /// The files that this catalogue describes.
    pub const fn store(&self) -> &Store {
        &self.store
    }

    /// What SQLite finds wrong with its own pages and references.
    pub(crate) fn check_integrity(&self) -> Vec<String> {
        let sql = "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
                   UNION ALL SELECT format('row %d of %s refers to a missing row of %s',
                                           rowid, \"table\", parent) FROM pragma_foreign_key_check";
        let finding =
            |row: &Row| Ok(format!("{}: {}", self.path().display(), row.get::<_, String>(0)?));
        self.read(|db| all(db, sql, [], finding)).unwrap_or_else(|error| vec![error.to_string()])
    }

    fn path(&self) -> PathBuf {
        path(self.store.dir())
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> Sql<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    fn write<T>(&self, work: impl FnOnce(&Connection) -> Sql<T>) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Sql<T>,
    ) -> Result<T> {
        // A panic rolls its transaction back, which leaves the connection sound.
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = || {
            let transaction = connection.transaction_with_behavior(behavior)?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        };
        attempt().map_err(|abort| match abort {
            Abort::Sqlite(cause) => Error::Sqlite { path: self.path(), cause },
            Abort::Conflict(why) => Error::Conflict(why),
            Abort::Other(error) => error,
        })
    }
}

/// Deletes a file that a committed transaction has let go of.
fn discard(path: &Path) {
    if let Err(error) = files::remove(path) {
        // The transaction stands, so this must not look like its failure.
        tracing::warn!("{error}; the next start will see to it");
    }
}

fn all<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Sql<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
}

/// The first row of a query that has one at most.
fn first<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Sql<Option<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.next().transpose()?)
}
