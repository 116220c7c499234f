//! Making room, by deleting the oldest files that the run can do without. Their rows stay.

use rusqlite::{Connection, Row, params};
use yonabe_records::{NetId, ShardId};

use super::column::{Id, id};
use super::{Catalogue, Sql, all, discard, generations, shards};
use crate::Result;

/// What was deleted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pruned {
    /// The files' size.
    pub bytes: u64,
    /// The labels in them.
    pub labels: u64,
}

/// Oldest first. The latest candidate is spared, since training can go on from it.
const EXPENDABLE: &str = "
    SELECT coalesce(shards.generation, matches.generation) AS born, number AS shard,
           shards.id, bytes, static_labels + search_labels AS labels
    FROM shards LEFT JOIN matches ON matches.id = match_id
    WHERE set_aside IS NULL AND NOT pruned AND source <> 'review' AND born < ?1
    UNION ALL
    SELECT generation, NULL, id, bytes, 0 FROM nets
    WHERE kept AND generation < (SELECT max(generation) FROM nets) AND id NOT IN (
        SELECT candidate FROM generations WHERE verdict = 'promoted' OR number = ?1 AND candidate NOT NULL
        UNION SELECT pinned FROM run WHERE pinned NOT NULL
        UNION SELECT approved FROM run WHERE approved NOT NULL)
    ORDER BY born, shard";

enum File {
    Shard { row: i64, id: ShardId },
    Net(NetId),
}

impl Catalogue {
    /// Deletes old shards and unpromoted nets until `bytes` are freed or none is left.
    ///
    /// It spares the generation under way, imports that wait for one, reviewed positions, and every
    /// net that was promoted or came from outside.
    pub fn prune(&self, bytes: u64) -> Result<Pruned> {
        let (pruned, paths) = self.write(|db| {
            let (mut pruned, mut paths) = (Pruned::default(), Vec::new());
            for (file, size) in expendable(db)? {
                if pruned.bytes >= bytes {
                    break;
                }
                pruned.bytes += size.bytes;
                pruned.labels += size.labels;
                match file {
                    File::Shard { row, id } => {
                        db.execute("UPDATE shards SET pruned = TRUE WHERE number = ?", [row])?;
                        let is_spare = shards::kept(db, "id = ?", [Id(id)])?.is_empty();
                        paths.extend(is_spare.then(|| self.store.shard_path(id)));
                    }
                    File::Net(id) => {
                        db.execute("UPDATE nets SET kept = FALSE WHERE id = ?", [Id(id)])?;
                        paths.push(self.store.net_path(id));
                    }
                }
            }
            Ok((pruned, paths))
        })?;
        paths.iter().for_each(|path| discard(path));
        Ok(pruned)
    }
}

fn expendable(db: &Connection) -> Sql<Vec<(File, Pruned)>> {
    let current = generations::current(db)?.map_or(u32::MAX, |generation| generation.number);
    all(db, EXPENDABLE, params![current], |row: &Row| {
        let file = match row.get("shard")? {
            Some(shard) => File::Shard { row: shard, id: id(row, "id")? },
            None => File::Net(id(row, "id")?),
        };
        Ok((file, Pruned { bytes: row.get("bytes")?, labels: row.get("labels")? }))
    })
}
