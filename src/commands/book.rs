//! `yonabe book`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::bail;
use yonabe_storage::Catalogue;

use super::run::RunArgs;
use crate::config::Listen;
use crate::daemon::{BookOrder, Start};
use crate::intake;
use crate::output::console::say;

/// Build an opening book, gate it, and publish it with the net if it passes
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    args: RunArgs,
    /// Take this YaneuraOu .db or .ybb in place of building one
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Write it to this new file too, as a YaneuraOu .db, whatever the verdict
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The most positions that it may have [default: 600]
    #[arg(long, value_name = "N")]
    positions: Option<NonZeroUsize>,
    /// Adopt it with no gate
    #[arg(long)]
    force: bool,
    /// Play with no book from now on
    #[arg(long, conflicts_with_all = ["from", "out", "positions", "force", "json"])]
    remove: bool,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

pub fn run(
    Args { mut args, from, out, positions, force, remove, json }: Args,
) -> anyhow::Result<()> {
    if let Some(taken) = out.as_ref().filter(|path| path.symlink_metadata().is_ok()) {
        bail!(
            "{} is there already; choose another name, or replace it with `yonabe export --force` \
             once the book is adopted",
            taken.display()
        );
    }
    let order =
        BookOrder { given: from.as_deref().map(intake::book).transpose()?, out, is_forced: force };
    Catalogue::open_read_only(&args.place.dir)?.champion()?;
    args.overrides.listen.get_or_insert_with(Listen::off);
    args.overrides.book_positions = positions;
    args.with_daemon(Start::Unspecified, None, |daemon| {
        if remove {
            return daemon.remove_book().map(|()| "the book is removed");
        }
        let outcome = daemon.make_book(order)?;
        if json {
            say!("{}", serde_json::to_string(&outcome)?);
        }
        Ok(if outcome.adopted {
            "the book is adopted"
        } else {
            "the book is not adopted; --force would adopt it"
        })
    })
}
