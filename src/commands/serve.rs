//! `yonabe serve`.

use anyhow::Context;
use yonabe_stage::Cancel;
use yonabe_storage::Catalogue;

use super::Place;
use crate::config::{Config, Listen};
use crate::daemon::Watch;

/// Serve a run's dashboards and site, without training
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// HOST:PORT, or a port on loopback [default: 127.0.0.1:8642]
    #[arg(long, value_name = "ADDR")]
    listen: Option<Listen>,
}

pub fn run(Args { place: Place { dir }, listen }: Args) -> anyhow::Result<()> {
    let listen = listen.or(Config::load(&dir)?.listen);
    Catalogue::open_read_only(&dir)?;
    let dashboards = Listen::bind(listen.as_ref(), &dir)?;
    let dashboards =
        dashboards.context("the dashboards are turned off; give an address with --listen")?;
    Watch::new(Cancel::default(), None)?.until_stopped(Some(dashboards));
    Ok(())
}
