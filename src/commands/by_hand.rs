//! `yonabe selfplay`, `relabel` and `train`: one stage of a generation.

use std::num::NonZeroU32;

use yonabe_storage::Catalogue;

use super::run::{Beginning, Workplace};
use crate::config::Listen;
use crate::daemon::{Start, Step};

/// Begin a generation and play its games, for `relabel` or `run` to go on from
#[derive(Debug, clap::Args)]
pub struct SelfPlay {
    #[command(flatten)]
    workplace: Workplace,
    #[command(flatten)]
    beginning: Beginning,
    /// How many games [default: as many as `run` would play]
    #[arg(long, value_name = "N")]
    games: Option<NonZeroU32>,
}

/// Train a candidate on the labels, for `run` to gate
#[derive(Debug, clap::Args)]
pub struct Train {
    #[command(flatten)]
    workplace: Workplace,
    /// Begin from random weights of `train.shape`, and forget the checkpoint
    #[arg(long)]
    from_scratch: bool,
}

pub fn self_play(SelfPlay { mut workplace, beginning, games }: SelfPlay) -> anyhow::Result<()> {
    workplace.overrides.games = games;
    one_stage(workplace, beginning.start()?, Step::SelfPlay)
}

pub fn relabel(workplace: Workplace) -> anyhow::Result<()> {
    Catalogue::open_read_only(&workplace.place.dir)?.champion()?;
    one_stage(workplace, Start::Unspecified, Step::Relabel)
}

pub fn train(Train { workplace, from_scratch }: Train) -> anyhow::Result<()> {
    Catalogue::open_read_only(&workplace.place.dir)?.champion()?;
    one_stage(workplace, Start::Unspecified, Step::Train { from_scratch })
}

fn one_stage(mut workplace: Workplace, start: Start, step: Step) -> anyhow::Result<()> {
    workplace.overrides.listen.get_or_insert_with(Listen::off);
    workplace.attend(start, None, |daemon| daemon.by_hand(step))
}
