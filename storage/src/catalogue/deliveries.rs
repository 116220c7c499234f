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
    /// The champion that was published before the user named the net that is now.
    pub before_rollback: Option<NetId>,
}

/// The last attempt on one target.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Delivery {
    /// The target's name.
    pub target: String,
    /// Tells what was tried from anything else that could be.
    pub stamp: String,
    /// How many times in a row that has failed.
    pub failures: u32,
    /// About when it will be tried again; `None` after a success.
    pub due: Option<Timestamp>,
    /// A net from elsewhere that the target serves.
    pub foreign_net: Option<NetId>,
    /// Whether the user has said to replace whatever is there.
    pub forced: bool,
    /// How many times the user has asked for an attempt since the last one began.
    pub requests: u32,
    /// Whether the target was found without the net that was last published there.
    pub lost: bool,
}

impl Catalogue {
    /// What belongs on the sites.
    pub fn wanted(&self) -> Result<Wanted> {
        let read = |row: &Row| {
            let (Id(latest), Id(approved), Id(book), Id(approved_book), Id(before_rollback)) =
                row.try_into()?;
            Ok(Wanted { latest, approved, book, approved_book, before_rollback })
        };
        let sql = "SELECT coalesce(pinned, champion), approved, book, approved_book,
                          iif(pinned NOT NULL, before_rollback, NULL) FROM run";
        Ok(self.read(|db| first(db, sql, [], read))?.unwrap_or_default())
    }

    /// Approves `net`. Unless it is the champion, it is published in the champion's place until
    /// the next promotion.
    pub fn choose_published(&self, net: NetId, before_rollback: Option<NetId>) -> Result<()> {
        let sql =
            "UPDATE run SET pinned = nullif(?1, champion), approved = ?1, approved_book = book,
                                  before_rollback = ?2";
        self.write(|db| Ok(db.execute(sql, [Id(Some(net)), Id(before_rollback)]).map(drop)?))
    }

    /// Whether the run has built or been given this book.
    pub fn has_book(&self, id: BookId) -> Result<bool> {
        let sql = "SELECT 1 FROM books WHERE id = ?";
        Ok(self.read(|db| first(db, sql, [Id(id)], |_| Ok(())))?.is_some())
    }

    /// Every target that has been tried, or asked for.
    pub fn deliveries(&self) -> Result<Vec<Delivery>> {
        let read = |row: &Row| {
            let (target, stamp, failures, due, Id(foreign_net), forced, requests, lost) =
                row.try_into()?;
            Ok(Delivery { target, stamp, failures, due, foreign_net, forced, requests, lost })
        };
        self.read(|db| all(db, "SELECT * FROM deliveries ORDER BY target", [], read))
    }

    /// Records an attempt, with the `requests` and `forced` that it began with. A request made
    /// meanwhile stands, and so does `forced` until an attempt that had it has succeeded.
    pub fn record_delivery(&self, delivery: &Delivery) -> Result<()> {
        let Delivery { target, stamp, failures, due, foreign_net, forced, requests, lost } =
            delivery;
        let sql = "INSERT INTO deliveries VALUES (?1, ?2, ?3, ?4, ?5, FALSE, 0, ?8)
                   ON CONFLICT DO UPDATE
                   SET stamp = ?2, failures = ?3, due = ?4, rival = ?5, lost = ?8,
                       forced = forced AND NOT (?6 AND ?3 = 0), requests = max(requests - ?7, 0)";
        let values =
            params![target, stamp, failures, due, Id(*foreign_net), forced, requests, lost];
        self.write(|db| Ok(db.execute(sql, values).map(drop)?))
    }

    /// Forgets how far a target had got. Its publications stay on record.
    pub fn forget_target(&self, target: &str) -> Result<()> {
        self.write(|db| {
            Ok(db.execute("DELETE FROM deliveries WHERE target = ?", [target]).map(drop)?)
        })
    }

    /// Asks for an attempt on these targets at once. Whatever the `forced` one serves may be replaced.
    pub fn request_delivery(&self, targets: &[&str], forced: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO deliveries VALUES (?1, '', 0, NULL, NULL, ?1 IS ?2, 1, FALSE)
                   ON CONFLICT DO UPDATE SET requests = requests + 1, forced = forced OR ?1 IS ?2";
        self.write(|db| {
            Ok(targets
                .iter()
                .try_for_each(|name| db.execute(sql, params![name, forced]).map(drop))?)
        })
    }
}
