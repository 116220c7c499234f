//! Nets and their lineage.

use std::ops::RangeInclusive;

use rusqlite::{Connection, Row, params};
use serde::Serialize;
use yonabe_records::NetId;

use super::column::Id;
use super::{Catalogue, Sql, all, first};
use crate::{Result, StoredNet};

/// A net that the run has had.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NetEntry {
    /// The file's name.
    pub id: NetId,
    /// The name of the net's shape.
    pub shape: String,
    /// The file's size.
    pub bytes: u64,
    /// The net that its training began from.
    pub parent: Option<NetId>,
    /// The generation that first trained it; `None` if it came from outside the run.
    pub generation: Option<u32>,
    /// False once its file has been pruned or lost.
    pub kept: bool,
}

impl Catalogue {
    /// Keeps a net from outside the run, such as an anchor.
    pub fn add_net(&self, net: &StoredNet) -> Result<()> {
        self.write(|db| insert(db, net, None, None))
    }

    /// The net with this name.
    pub fn net(&self, id: NetId) -> Result<Option<NetEntry>> {
        self.read(|db| first(db, "SELECT * FROM nets WHERE id = ?", [Id(id)], read))
    }

    /// A net, the net that its training began from, and so on back.
    pub fn ancestry(&self, id: NetId) -> Result<Vec<NetEntry>> {
        let sql = "WITH RECURSIVE line AS (SELECT * FROM nets WHERE id = ?
                       UNION SELECT nets.* FROM nets JOIN line ON nets.id = line.parent)
                   SELECT * FROM line";
        self.read(|db| all(db, sql, [Id(id)], read))
    }

    /// Every net, oldest first.
    pub fn nets(&self) -> Result<Vec<NetEntry>> {
        self.nets_of(0..=u32::MAX)
    }

    /// Those that these generations trained. A net from outside counts for generation 0.
    pub fn nets_of(&self, generations: RangeInclusive<u32>) -> Result<Vec<NetEntry>> {
        let sql = "SELECT * FROM nets WHERE coalesce(generation, 0) BETWEEN ? AND ? ORDER BY rowid";
        self.read(|db| all(db, sql, [generations.start(), generations.end()], read))
    }

    pub(crate) fn forget_net(&self, id: NetId) -> Result<()> {
        self.write(|db| {
            Ok(db.execute("UPDATE nets SET kept = FALSE WHERE id = ?", [Id(id)]).map(drop)?)
        })
    }
}

/// A net that is already known keeps the lineage that it has.
pub(super) fn insert(
    db: &Connection,
    net: &StoredNet,
    parent: Option<NetId>,
    generation: Option<u32>,
) -> Sql<()> {
    db.execute(
        "INSERT INTO nets VALUES (?, ?, ?, ?, ?, TRUE) ON CONFLICT DO UPDATE SET kept = TRUE",
        params![Id(net.id), net.shape.to_string(), net.bytes, Id(parent), generation],
    )?;
    Ok(())
}

fn read(row: &Row) -> rusqlite::Result<NetEntry> {
    let (Id(id), shape, bytes, Id(parent), generation, kept) = row.try_into()?;
    Ok(NetEntry { id, shape, bytes, parent, generation, kept })
}
