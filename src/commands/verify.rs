//! `yonabe verify`.

use anyhow::ensure;
use yonabe_publish::Site;
use yonabe_stage::Cancel;
use yonabe_storage::{Catalogue, Run, Severity, Thoroughness};

use super::Place;
use crate::config::{ConfigFile, Overrides};
use crate::daemon::announce;
use crate::daemon::publisher::Publisher;
use crate::output::console::say;
use crate::output::plural;

/// Check every stored byte of a run, and its site
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// First set damaged files aside and mend the site, as a daemon would on meeting them
    #[arg(long)]
    repair: bool,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

pub fn run(Args { place: Place { dir }, repair, json }: Args) -> anyhow::Result<()> {
    let catalogue = Catalogue::open_read_only(&dir)?;
    if repair {
        let run = Run::open(&dir)?;
        let tell = |deed: String| announce(run.catalogue(), Severity::Warning, None, &deed);
        run.mend(Thoroughness::Contents, &Cancel::default(), tell)?;
        Publisher::new(run.into(), Default::default()).publish_own_site()?;
    }
    let mut report = catalogue.verify()?;
    let site = Site::new(catalogue.store().site_dir()).check();
    report.problems.extend(site.err().map(|error| error.to_string()));
    let config = ConfigFile::new(&dir, Overrides::default()).peek();
    report.problems.extend(config.err().map(|error| format!("{error:#}")));

    if json {
        say!("{}", serde_json::to_string(&report)?);
    } else {
        say!(
            "Sound: {} with {}, {}, {}",
            plural(report.shards, "shard"),
            plural(report.records, "position"),
            plural(report.nets, "net"),
            plural(report.checkpoints, "checkpoint")
        );
    }
    ensure!(
        report.problems.is_empty(),
        "the run in {} is not sound; --repair goes on without damaged files:\n{}",
        dir.display(),
        report.problems.join("\n")
    );
    Ok(())
}
