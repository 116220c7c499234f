//! `yonabe report`.

use std::path::PathBuf;

use yonabe_storage::Catalogue;

use super::Place;
use crate::output::console::say;

/// Write the dashboards as static files that are fit to be made public
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// The folder to write, which must be new, empty or an earlier report [default: DIR/report]
    #[arg(long, value_name = "FOLDER", conflicts_with = "beside_site")]
    out: Option<PathBuf>,
    /// Write it into the run's site, as site/report
    #[arg(long)]
    beside_site: bool,
}

pub fn run(Args { place: Place { dir }, out, beside_site }: Args) -> anyhow::Result<()> {
    let catalogue = Catalogue::open_read_only(&dir)?;
    let parent = if beside_site { catalogue.store().site_dir() } else { dir };
    let out = out.unwrap_or(parent.join("report"));
    let files = yonabe_dashboards::write_report(&catalogue, &out)?;
    say!("Wrote {files} files; the front page is {}", out.join("index.html").display());
    Ok(())
}
