//! Opening books.

use rusqlite::params;
use serde::Serialize;
use yonabe_engine::Book;
use yonabe_records::BookId;

use super::column::{Id, id};
use super::{Catalogue, first};
use crate::Result;

/// A book that the run has had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct BookEntry {
    /// The file's name.
    pub id: BookId,
    /// How many positions it has.
    pub positions: u64,
}

impl Catalogue {
    /// Stores a book, without making it the run's.
    pub fn add_book(&self, book: &Book) -> Result<BookId> {
        let id = self.store.put_book(book)?;
        let sql = "INSERT OR IGNORE INTO books VALUES (?, ?)";
        self.write(|db| Ok(db.execute(sql, params![Id(id), book.len()])?))?;
        Ok(id)
    }

    /// Makes a stored book the run's, or with `None` leaves the run without one. The defences of
    /// the lines go with the book that had them.
    pub fn adopt_book(&self, id: Option<BookId>) -> Result<()> {
        self.write(|db| {
            let sql = "UPDATE lines SET defence = NULL WHERE (SELECT book FROM run) IS NOT ?";
            db.execute(sql, [Id(id)])?;
            db.execute("UPDATE run SET book = ?1, book_removed = ?1 IS NULL", [Id(id)])?;
            Ok(())
        })
    }

    /// Whether the user has said that the run is to play with no book.
    pub fn is_book_removed(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM run WHERE book_removed";
        Ok(self.read(|db| first(db, sql, [], |_| Ok(())))?.is_some())
    }

    /// The run's book.
    pub fn book(&self) -> Result<Option<BookEntry>> {
        let sql = "SELECT id, positions FROM books JOIN run ON book = id";
        self.read(|db| {
            first(db, sql, [], |row| Ok(BookEntry { id: id(row, 0)?, positions: row.get(1)? }))
        })
    }

    pub(crate) fn forget_book(&self, id: BookId) -> Result<()> {
        let sql =
            "UPDATE run SET book = nullif(book, ?1), approved_book = nullif(approved_book, ?1)";
        self.write(|db| {
            db.execute(
                "UPDATE lines SET defence = NULL WHERE (SELECT book FROM run) = ?",
                [Id(id)],
            )?;
            db.execute(sql, [Id(id)])?;
            Ok(db.execute("DELETE FROM books WHERE id = ?", [Id(id)]).map(drop)?)
        })
    }
}
