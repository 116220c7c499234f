//! What is to be published, and how far each target has got with it.

use rusqlite::{Row, params};
use serde::Serialize;
use yonabe_records::{BookId, NetId};

use super::column::Id;
use super::{Catalogue, all, first};
use crate::{Result, Timestamp};

/// The nets and books that belong on the sites.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Wanted {
    /// The champion, or the net that a rollback has put in its place.
    pub latest: Option<NetId>,
    /// The net that the user last approved.
    pub approved: Option<NetId>,
    /// The run's opening book.
    pub book: Option<BookId>,
    /// The one that it had when the user last approved.
    pub approved_book: Option<BookId>,
}

/// The last attempt on one target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Delivery {
    /// The target's name.
    pub target: String,
    /// Tells what was tried from anything else that could be.
    pub stamp: String,
    /// How many times in a row that has failed.
    pub failures: u32,
    /// When to try again; `None` if there is no need.
    pub due: Option<Timestamp>,
    /// A net from elsewhere that the target serves.
    pub rival: Option<NetId>,
    /// Whether the user has said to replace whatever is there.
    pub forced: bool,
}

impl Catalogue {
    /// What belongs on the sites.
    pub fn wanted(&self) -> Result<Wanted> {
        let read = |row: &Row| {
            let (Id(latest), Id(approved), Id(book), Id(approved_book)) = row.try_into()?;
            Ok(Wanted { latest, approved, book, approved_book })
        };
        let sql = "SELECT coalesce(pinned, champion), approved, book, approved_book FROM run";
        Ok(self.read(|db| first(db, sql, [], read))?.unwrap_or_default())
    }

    /// Approves `net`. Unless it is the champion, it is published in the champion's place until
    /// the next promotion.
    pub fn choose_published(&self, net: NetId) -> Result<()> {
        let sql =
            "UPDATE run SET pinned = nullif(?1, champion), approved = ?1, approved_book = book";
        self.write(|db| Ok(db.execute(sql, [Id(net)]).map(drop)?))
    }

    /// Every target that has been tried.
    pub fn deliveries(&self) -> Result<Vec<Delivery>> {
        let read = |row: &Row| {
            let (target, stamp, failures, due, Id(rival), forced) = row.try_into()?;
            Ok(Delivery { target, stamp, failures, due, rival, forced })
        };
        self.read(|db| all(db, "SELECT * FROM deliveries ORDER BY target", [], read))
    }

    /// Records an attempt. One that was not `forced` leaves standing any order given meanwhile.
    pub fn record_delivery(&self, delivery: &Delivery) -> Result<()> {
        let Delivery { target, stamp, failures, due, rival, forced } = delivery;
        let sql = "INSERT INTO deliveries VALUES (?1, ?2, ?3, ?4, ?5, FALSE) ON CONFLICT DO UPDATE
                   SET stamp = iif(forced > ?6, '', ?2), failures = ?3, due = ?4, rival = ?5,
                       forced = forced AND NOT (?6 AND ?4 IS NULL)";
        let values = params![target, stamp, failures, due, Id(*rival), forced];
        self.write(|db| Ok(db.execute(sql, values).map(drop)?))
    }

    /// Forgets how far a target had got. Its publications stay on record.
    pub fn forget_target(&self, target: &str) -> Result<()> {
        self.write(|db| {
            Ok(db.execute("DELETE FROM deliveries WHERE target = ?", [target]).map(drop)?)
        })
    }

    /// Makes a target due at once. With `force`, whatever it serves may be replaced.
    pub fn hasten(&self, target: &str, force: bool) -> Result<()> {
        let sql = "INSERT INTO deliveries VALUES (?1, '', 0, NULL, NULL, ?2) ON CONFLICT DO UPDATE
                   SET stamp = '', forced = forced OR ?2";
        self.write(|db| Ok(db.execute(sql, params![target, force]).map(drop)?))
    }
}
