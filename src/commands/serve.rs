//! `yonabe serve`.

use anyhow::Context;
use yonabe_storage::Catalogue;

use super::Place;
use crate::config::{ConfigFile, Listen, Overrides};
use crate::watch::Watch;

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
    let listen = listen.or(ConfigFile::new(&dir, Overrides::default()).peek()?.listen);
    Catalogue::open_read_only(&dir)?;
    let dashboards = Listen::bind(listen.as_ref(), &dir)?;
    let dashboards =
        dashboards.context("the dashboards are turned off; give an address with --listen")?;
    Ok(Watch::new()?.serve(dashboards)?)
}
