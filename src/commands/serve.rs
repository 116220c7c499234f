//! `yonabe serve`.

use anyhow::Context;
use serde::Deserialize;
use yonabe_storage::{Catalogue, Error};

use super::Place;
use super::status::settings_fault;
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
    let file = ConfigFile::new(&dir, Overrides::default());
    match Catalogue::open_read_only(&dir) {
        // The settings may be what keeps the run from beginning, and the overview says so.
        Err(Error::NoRun(_)) if file.path().exists() => {}
        catalogue => drop(catalogue?),
    }
    let dashboards = Listen::bind(listen.or_else(|| listen_in(&file)).as_ref(), &dir)?;
    let dashboards =
        dashboards.context("the dashboards are turned off; give an address with --listen")?;
    Ok(Watch::new()?.serve(dashboards.checking_settings(settings_fault))?)
}

/// The file's `listen`, whatever is wrong with its other lines. The overview reports those.
fn listen_in(file: &ConfigFile) -> Option<Listen> {
    #[derive(Deserialize)]
    struct Line {
        listen: Listen,
    }
    if let Ok(config) = file.peek() {
        return config.listen;
    }
    let bytes = std::fs::read(file.path()).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut top_level = text.lines().take_while(|line| !line.trim_start().starts_with('['));
    top_level.find_map(|line| toml::from_str::<Line>(line).ok()).map(|line| line.listen)
}
