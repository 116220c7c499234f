//! Putting the teacher's defence of each line in the book, through the book's gate.

use serde::Deserialize;
use yonabe_gate::{Contestant, Rung, Terms};
use yonabe_storage::{Line, LiveStatus, Purpose, Severity, VerdictKind};

use super::focus;
use crate::daemon::context::Context;
use crate::daemon::{book, champion};
use crate::output::{Meter, plural};

/// Visitors download the book, so a line with no name adds nothing to one that has this many times
/// `book.positions`.
const MOST_GROWTH: u64 = 2;

pub(super) fn add_missing(cx: Context) -> anyhow::Result<()> {
    // Until a net has been promoted, there is no site for a book to go to.
    let has_net = cx.catalogue.champion()?.net().is_some();
    // No book could pass under a lower cap than any rung's, as with `--quick`.
    let has_gate = cx.config.gate.max_games.is_none_or(|cap| cap >= Rung::LADDER[0].max_games);
    if !cx.config.lines.book || !has_net || !has_gate || cx.catalogue.is_book_removed()? {
        return Ok(());
    }
    for line in cx.catalogue.lines()? {
        if needs_defence(cx, &line)? {
            cx.journal()
                .while_reporting("putting a line's defence in the book", || add(cx, &line))?;
        }
    }
    Ok(())
}

/// One that has not passed gets another chance with each champion, while the run follows its line.
fn needs_defence(cx: Context, line: &Line) -> anyhow::Result<bool> {
    let size = cx.catalogue.book()?.map_or(0, |book| book.positions);
    let has_room = line.name.is_some() || size < MOST_GROWTH * cx.config.book.positions as u64;
    Ok(match line.defence {
        _ if !has_room => false,
        None => focus::is_followed(line),
        Some(VerdictKind::Promoted) => false,
        Some(_) => {
            let matches = cx.catalogue.line_matches(line.id)?;
            let last = matches.iter().rfind(|it| it.pairing.purpose == Purpose::Book);
            let last = last.map(|it| Terms::deserialize(&it.settings)).transpose()?;
            let champion = Contestant::Own(cx.catalogue.champion()?);
            focus::is_followed(line)
                && last.is_some_and(|terms| terms.sides[0].contestant != champion)
        }
    })
}

fn add(cx: Context, line: &Line) -> anyhow::Result<()> {
    let meter = |unit| {
        Meter::new(format!("defending {}", line.title()), None, unit)
            .reporting_to(LiveStatus::new(cx.store().dir()))
    };
    let old = cx.catalogue.wanted()?.book.map(|id| cx.store().book(id)).transpose()?;
    let (old, champion, positions) =
        (old.unwrap_or_default(), champion(cx.catalogue)?, meter("positions"));
    let builder = book::builder(cx, &champion, &positions);
    let new =
        cx.workers.threads.install(|| builder.defend(&old, &line.moves, line.side.color()))?;
    drop(positions);

    let (id, games) = (cx.catalogue.add_book(&new)?, meter("games"));
    let changes = new.positions().iter().filter(|it| new.moves(it) != old.moves(it)).count();
    if new == old {
        return Ok(cx.catalogue.record_defence(line.id, VerdictKind::Promoted, id)?);
    }
    let verdict = cx.arena(&games).judge_book(id, Some(line.id), &cx.config.gate)?;
    cx.catalogue.record_defence(line.id, verdict.kind, id)?;
    let (severity, fate) = match verdict.kind {
        VerdictKind::Promoted => (Severity::News, "is in the book"),
        _ => (Severity::Info, "stays out of the book"),
    };
    let (title, size) = (line.title(), plural(changes as u64, "position"));
    let message = format!("the defence of {title}, in {size}, {fate}, since {}", verdict.reason);
    cx.announce(severity, None, &message);
    Ok(())
}
