//! `yonabe match`: two nets or USI engines, under the gate's rules.

pub(super) mod cluster;
mod contestant;
pub(super) mod control;
mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread::available_parallelism;

use anyhow::ensure;
use clap::value_parser;
use yonabe_gate::{Assets, Match, MatchFolder, Notation, Side, Terms};
use yonabe_records::Ending;
use yonabe_stage::{Cancel, Seed, Silent};
use yonabe_storage::Catalogue;
use yonabe_usi::EngineOption;

use super::Place;
use super::sprt::Bounds;
use crate::naming;
use crate::output::console::{remark, say};

/// Play two nets or USI engines against each other
#[derive(Debug, clap::Args)]
pub struct Args {
    /// `handwritten`, `shipped`, `champion`, a generation's number, a net's id, a net file or a USI command
    a: String,
    /// Its opponent, likewise. Results are given from A's view
    b: String,
    #[command(flatten)]
    place: Place,
    /// A USI option for A, or one of the search's parameters; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    option_a: Vec<EngineOption>,
    /// A USI option for B; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    option_b: Vec<EngineOption>,
    /// An opening book for A, if that is not a USI engine: `shipped`, `champion` or a .db file
    #[arg(long, value_name = "BOOK")]
    book_a: Option<String>,
    /// The same for B
    #[arg(long, value_name = "BOOK")]
    book_b: Option<String>,
    /// Play on the Slurm cluster of DIR's settings, with both sides of a game on one node
    #[arg(long, conflicts_with = "concurrency")]
    cluster: bool,
    /// Games to play, in colour-swapped pairs [default: 100, or at most 100000 under a test]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    games: Option<u32>,
    /// Games at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    concurrency: Option<NonZeroUsize>,
    /// A file of openings, one SFEN or `startpos moves ...` a line [default: made from the seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Play from the held-out starts of the run's line with this name or number
    #[arg(long, value_name = "LINE", conflicts_with = "openings")]
    line: Option<String>,
    /// Makes the openings, or shuffles the file's
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Save the games here. The same command resumes the match, and more --games extend it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How games are saved
    #[arg(long, value_enum, default_value_t = Format::Kif, requires = "out")]
    format: Format,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    thinking: control::Thinking,
    #[command(flatten)]
    bounds: Bounds,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Kif,
    Csa,
}

/// Plays the match and prints its result. A void match is an error.
pub fn run(args: Args) -> anyhow::Result<()> {
    let (dir, mut assets) = (&args.place.dir, Assets::default());
    let mut side = |text, options, book: &Option<String>, control| {
        let side = contestant::side((text, options, control), dir, &mut assets.evaluators)?;
        let book = book
            .as_ref()
            .map(|name| contestant::book(name, &side.contestant, dir, &mut assets.books));
        anyhow::Ok(Side { book: book.transpose()?, ..side })
    };
    let [control_a, control_b] = args.thinking.controls()?;
    let sides = [
        side(&args.a, &args.option_a, &args.book_a, control_a)?,
        side(&args.b, &args.option_b, &args.book_b, control_b)?,
    ];
    let cluster = args.cluster.then(|| cluster::MatchCluster::new(dir)).transpose()?;
    let sprt = args.bounds.are_given().then(|| args.bounds.sprt()).transpose()?;
    let games = args.games.unwrap_or(if sprt.is_some() { 100_000 } else { 100 });
    let usual = Terms::new(sides, games, Seed(args.seed));
    let time_margin_ms = args.thinking.time_margin.unwrap_or(usual.time_margin_ms);
    let mut terms = Terms { sprt, openings: args.openings, time_margin_ms, ..usual };
    if let Some(line) = &args.line {
        terms = terms.in_line(&naming::line(line, &Catalogue::open_read_only(dir)?)?.moves);
    }

    let names = [args.a, args.b];
    let notation = match args.format {
        Format::Kif => Notation::Kif,
        Format::Csa => Notation::Csa,
    };
    let opened = args
        .out
        .map(|dir| MatchFolder::open(&dir, &terms, contestant::public_names(&names), notation));
    let (mut folder, stored) = opened.transpose()?.unzip();

    let standing = Match {
        terms: &terms,
        assets: &assets,
        executor: cluster.as_ref().map(|it| &it.remote as _),
        threads: args.concurrency.map_or_else(available_parallelism, Ok)?,
        allowance: None,
        progress: &Silent,
        cancel: &cluster.as_ref().map_or_else(Cancel::default, |it| it.cancel.clone()),
    }
    .play(&stored.unwrap_or_default(), |batch, standing| {
        folder.as_mut().map(|folder| folder.store(batch)).transpose()?;
        for game in &batch.games {
            if let Ending::Fault(fault) = &game.ending {
                remark!("{fault}");
            }
        }
        if standing.conclusion.is_none() {
            remark!("{} games: {standing}", standing.games);
        }
        anyhow::Ok(())
    })?;

    if args.json {
        say!("{}", report::json(&terms, &standing));
    } else {
        report::print(&names, &terms, &standing);
    }
    ensure!(
        !standing.is_void(),
        "the match is void: {} of {} games ended in a fault. If an engine is merely slow to \
         answer, raise --time-margin",
        standing.faults(),
        standing.games,
    );
    Ok(())
}
