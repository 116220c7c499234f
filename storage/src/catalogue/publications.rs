//! Which net went where, and when.

use rusqlite::{Connection, Row, params};
use serde::Serialize;
use yonabe_records::NetId;

use super::column::Id;
use super::{Catalogue, Sql, all, first};
use crate::{Result, Timestamp};

/// The name that the run's own site has among the targets.
pub const OWN_SITE: &str = "site";

/// One attempt to put a net on a site.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Publication {
    /// The net.
    pub net: NetId,
    /// When the attempt ended.
    pub time: Timestamp,
    /// The name of the site.
    pub target: String,
    /// Why it failed; `None` if the net went live.
    pub failure: Option<String>,
}

const SELECT: &str = "SELECT net, time, target, failure FROM publications";

impl Catalogue {
    /// Records an attempt to publish, with the reason if it failed.
    pub fn record_publication(
        &self,
        net: NetId,
        target: &str,
        outcome: Result<(), &str>,
    ) -> Result<()> {
        let sql = "INSERT INTO publications (net, time, target, failure) VALUES (?, ?, ?, ?)";
        self.write(|db| {
            db.execute(sql, params![Id(net), Timestamp::now(), target, outcome.err()])?;
            Ok(())
        })
    }

    /// Every attempt to publish a net, oldest first.
    pub fn publications(&self, net: NetId) -> Result<Vec<Publication>> {
        self.read(|db| all(db, &format!("{SELECT} WHERE net = ? ORDER BY id"), [Id(net)], read))
    }

    /// The last attempt on a target.
    pub fn last_publication(&self, target: &str) -> Result<Option<Publication>> {
        let sql = format!("{SELECT} WHERE target = ? ORDER BY id DESC LIMIT 1");
        self.read(|db| first(db, &sql, [target], read))
    }

    /// The last success on the run's own site, and on each target that is not known to have lost it.
    pub fn published(&self) -> Result<Vec<Publication>> {
        self.read(live)
    }
}

pub(super) fn live(db: &Connection) -> Sql<Vec<Publication>> {
    let latest = "SELECT max(id) FROM publications WHERE failure IS NULL GROUP BY target";
    let targets = "SELECT target FROM deliveries WHERE NOT lost UNION SELECT ?";
    let sql = format!("{SELECT} WHERE id IN ({latest}) AND target IN ({targets}) ORDER BY target");
    all(db, &sql, [OWN_SITE], read)
}

fn read(row: &Row) -> rusqlite::Result<Publication> {
    let (Id(net), time, target, failure) = row.try_into()?;
    Ok(Publication { net, time, target, failure })
}
