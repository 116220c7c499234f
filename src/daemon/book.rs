//! Making, gating and adopting an opening book.

use std::path::PathBuf;

use anyhow::ensure;
use serde::Serialize;
use yonabe_book::{Builder, Results};
use yonabe_engine::Book;
use yonabe_records::BookId;
use yonabe_relabel::Champion;
use yonabe_stage::Progress;
use yonabe_stage::files::write_new;
use yonabe_storage::{Severity, ShardKind, Verdict, VerdictKind};

use super::champion;
use super::context::Context;
use crate::output::Meter;

/// The results come from the games in this many of the newest shards.
const SHARDS: usize = 500;

/// What the user wants of `yonabe book`.
pub struct BookOrder {
    /// A book to take in place of building one.
    pub given: Option<Book>,
    /// A new file to write it to as well, whatever the verdict.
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

pub fn make(
    cx: Context,
    BookOrder { given, out, is_forced }: BookOrder,
) -> anyhow::Result<BookOutcome> {
    let mut book = given.map_or_else(|| build(cx), Ok)?;
    ensure!(!book.is_empty(), "the book has no move");
    let (found, most) = (book.len(), cx.config.book.positions);
    if found > most {
        tracing::info!("of its {found} positions, `book.positions` keeps the {most} most played");
        book.truncate(most);
    }
    out.map(|path| write_new(&path, book.to_string().as_bytes())).transpose()?;
    let (id, meter) =
        (cx.catalogue.add_book(&book)?, Meter::new("book, gate".into(), None, "games"));
    let is_gated = !is_forced && cx.catalogue.wanted()?.book != Some(id);
    let verdict =
        is_gated.then(|| cx.arena(&meter).judge_book(id, None, &cx.config.gate)).transpose()?;
    let adopted = verdict.as_ref().is_none_or(|verdict| verdict.kind == VerdictKind::Promoted);
    if adopted {
        cx.catalogue.adopt_book(Some(id))?;
    }
    let (severity, fate) =
        if adopted { (Severity::News, "adopted") } else { (Severity::Info, "not adopted") };
    let reason =
        verdict.as_ref().map_or("with no gate".into(), |it| format!("since {}", it.reason));
    let positions = book.len();
    cx.announce(
        severity,
        None,
        &format!("book {} of {positions} positions is {fate}, {reason}", id.short()),
    );
    Ok(BookOutcome { id, positions, verdict, adopted })
}

pub fn remove(cx: Context) -> anyhow::Result<()> {
    cx.catalogue.adopt_book(None)?;
    cx.announce(Severity::News, None, "the run plays with no book from now on");
    Ok(())
}

fn build(cx: Context) -> anyhow::Result<Book> {
    let (settings, mut results) = (&cx.config.book, Results::default());
    let mut shards = cx.catalogue.all_shards()?;
    shards.retain(|shard| shard.kind != ShardKind::Match);
    // Imports that wait for a generation are the newest.
    shards.sort_by_key(|shard| shard.generation.is_none());
    for shard in shards.iter().rev().take(SHARDS) {
        cx.cancel.check()?;
        cx.store().games(shard.id)?.iter().for_each(|game| results.add(game));
    }
    let meter = Meter::new("book".into(), Some(settings.positions as u64), "positions");
    let champion = champion(cx.catalogue)?;
    let builder = builder(cx, &champion, &meter);
    Ok(cx.workers.threads.install(|| builder.build(results))?)
}

pub fn builder<'a>(
    cx: Context<'a>,
    champion: &'a Champion,
    progress: &'a dyn Progress,
) -> Builder<'a> {
    Builder {
        settings: &cx.config.book,
        champion,
        selfplay: &cx.config.selfplay,
        teacher: (&cx.config.teacher, cx.config.teachers()),
        seed: cx.seed.derive("book", 0),
        progress,
        cancel: cx.cancel,
    }
}
