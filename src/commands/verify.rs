//! `yonabe verify`.

use anyhow::ensure;
use indicatif::HumanCount;
use yonabe_publish::Site;
use yonabe_storage::Catalogue;

use super::Place;
use crate::config::Config;

/// Check every stored byte of a run, and its site
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

pub fn run(Args { place: Place { dir }, json }: Args) -> anyhow::Result<()> {
    let catalogue = Catalogue::open_read_only(&dir)?;
    let mut report = catalogue.verify()?;
    let site = Site::new(catalogue.store().site_dir()).check();
    report.problems.extend(site.err().map(|error| error.to_string()));
    let config = Config::load(&dir).and_then(|config| config.validate());
    report.problems.extend(config.err().map(|error| format!("{error:#}")));

    if json {
        println!("{}", serde_json::to_string(&report)?);
    } else {
        let (shards, records, nets) = (report.shards, HumanCount(report.records), report.nets);
        println!(
            "Sound: {shards} shards with {records} positions, {nets} nets, {} checkpoints",
            report.checkpoints
        );
    }
    ensure!(
        report.problems.is_empty(),
        "the run in {} is not sound:\n{}",
        dir.display(),
        report.problems.join("\n")
    );
    Ok(())
}
