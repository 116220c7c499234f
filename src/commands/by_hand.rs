//! `yonabe selfplay`, `relabel` and `train`: one stage of a generation.

use yonabe_storage::Catalogue;

use super::run::{Beginning, RunArgs};
use crate::config::{Listen, MAX_GAMES};
use crate::daemon::{Start, Step};

/// Begin a generation and play its games, for `relabel` or `run` to go on from
#[derive(Debug, clap::Args)]
pub struct SelfPlay {
    #[command(flatten)]
    args: RunArgs,
    #[command(flatten)]
    beginning: Beginning,
    /// How many games [default: as many as `run` would play]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_GAMES)))]
    games: Option<u32>,
}

/// Train a candidate on the labels, for `run` to gate
#[derive(Debug, clap::Args)]
pub struct Train {
    #[command(flatten)]
    args: RunArgs,
    /// Begin from random weights of `train.shape`, and forget the checkpoint
    #[arg(long)]
    from_scratch: bool,
}

pub fn self_play(SelfPlay { mut args, beginning, games }: SelfPlay) -> anyhow::Result<()> {
    args.overrides.games = games;
    let start = beginning.start(&args.place.dir)?;
    one_stage(args, start, Step::SelfPlay)
}

pub fn relabel(args: RunArgs) -> anyhow::Result<()> {
    Catalogue::open_read_only(&args.place.dir)?.champion()?;
    one_stage(args, Start::Unspecified, Step::Relabel)
}

pub fn train(Train { args, from_scratch }: Train) -> anyhow::Result<()> {
    Catalogue::open_read_only(&args.place.dir)?.champion()?;
    one_stage(args, Start::Unspecified, Step::Train { from_scratch })
}

fn one_stage(mut args: RunArgs, start: Start, step: Step) -> anyhow::Result<()> {
    args.overrides.listen.get_or_insert_with(Listen::off);
    args.with_daemon(start, None, |daemon| daemon.by_hand(step))
}
