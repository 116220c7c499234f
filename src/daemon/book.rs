//! Making, gating and adopting an opening book.

use std::path::PathBuf;

use anyhow::ensure;
use serde::Serialize;
use yonabe_book::{Builder, Results};
use yonabe_engine::Book;
use yonabe_storage::{BookId, Severity, ShardKind, Verdict, VerdictKind, write_atomically};

use super::Daemon;
use super::start::champion;
use crate::output::Meter;

/// The results come from the games in this many of the newest shards.
const SHARDS: usize = 500;

/// What the user wants of `yonabe book`.
pub struct BookOrder {
    /// A book to take in place of building one.
    pub given: Option<Book>,
    /// Where to write it too, whatever the verdict.
    pub out: Option<PathBuf>,
    /// Whether to adopt it with no gate.
    pub is_forced: bool,
}

/// What came of a [`BookOrder`].
#[derive(Serialize)]
pub struct BookOutcome {
    pub id: BookId,
    pub positions: usize,
    /// `None` if there was no gate.
    pub verdict: Option<Verdict>,
    pub adopted: bool,
}

impl Daemon {
    pub fn make_book(
        &self,
        BookOrder { given, out, is_forced }: BookOrder,
    ) -> anyhow::Result<BookOutcome> {
        let mut book = given.map_or_else(|| self.build_book(), Ok)?;
        ensure!(!book.is_empty(), "the book has no move");
        let (found, most) = (book.len(), self.config.book.positions);
        if found > most {
            tracing::info!(
                "of its {found} positions, `book.positions` keeps the {most} most played"
            );
            book.truncate(most);
        }
        out.map(|path| write_atomically(&path, book.to_string().as_bytes())).transpose()?;
        let (id, meter) =
            (self.catalogue().add_book(&book)?, Meter::new("book, gate".into(), None, "games"));
        let is_gated = !is_forced && self.catalogue().wanted()?.book != Some(id);
        let verdict =
            is_gated.then(|| self.arena(&meter).judge_book(id, &self.config.gate)).transpose()?;
        let adopted = verdict.as_ref().is_none_or(|verdict| verdict.kind == VerdictKind::Promoted);
        if adopted {
            self.catalogue().adopt_book(Some(id))?;
        }
        let (severity, fate) =
            if adopted { (Severity::News, "adopted") } else { (Severity::Info, "not adopted") };
        let reason =
            verdict.as_ref().map_or("with no gate".into(), |it| format!("since {}", it.reason));
        let positions = book.len();
        self.announce(
            severity,
            None,
            &format!("book {} of {positions} positions is {fate}, {reason}", id.short()),
        );
        Ok(BookOutcome { id, positions, verdict, adopted })
    }

    pub fn remove_book(&self) -> anyhow::Result<()> {
        self.catalogue().adopt_book(None)?;
        self.announce(Severity::News, None, "the run plays with no book from now on");
        Ok(())
    }

    fn build_book(&self) -> anyhow::Result<Book> {
        let (settings, mut results) = (&self.config.book, Results::default());
        let mut shards = self.catalogue().all_shards()?;
        shards.retain(|shard| shard.kind != ShardKind::Match);
        // Imports that wait for a generation are the newest.
        shards.sort_by_key(|shard| shard.generation.is_none());
        for shard in shards.iter().rev().take(SHARDS) {
            self.cancel.check()?;
            self.store().games(shard.id)?.iter().for_each(|game| results.add(game));
        }
        self.teachers.rest();
        let builder = Builder {
            settings,
            champion: &champion(self.catalogue())?,
            selfplay: &self.config.selfplay,
            teacher: (&self.config.teacher, self.config.teachers()),
            seed: self.seed.derive("book", 0),
            progress: &Meter::new("book".into(), Some(settings.positions as u64), "positions"),
            cancel: &self.cancel,
        };
        Ok(self.workers.install(|| builder.build(results))?)
    }
}
