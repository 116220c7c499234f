//! `yonabe doctor`: tries everything that a night depends on, and changes nothing.

mod engines;
mod findings;
mod forecast;
mod hook;
mod place;

use std::path::Path;

use anyhow::ensure;
use serde_json::json;
use yonabe_stage::Cancel;

use self::findings::{Checkup, Grade};
use self::forecast::Forecast;
use super::Place;
use super::run::Beginning;
use crate::config::{ConfigFile, Overrides};
use crate::daemon::publisher::check_settings;
use crate::daemon::shape;
use crate::output::console::say;

/// Try the settings, the teacher and the disk, and estimate a night's yield
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    beginning: Beginning,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

pub fn run(Args { place: Place { dir }, overrides, beginning, json }: Args) -> anyhow::Result<()> {
    let mut checkup = Checkup { findings: Vec::new(), is_quiet: json };
    let forecast = examine(&dir, overrides, &beginning, &mut checkup);
    let errors = checkup.findings.iter().filter(|finding| finding.grade == Grade::Error).count();
    if json {
        say!("{}", json!({ "findings": checkup.findings, "yield": forecast }));
    }
    ensure!(errors == 0, "{errors} of the checks failed");
    Ok(())
}

fn examine(
    dir: &Path,
    overrides: Overrides,
    beginning: &Beginning,
    checkup: &mut Checkup,
) -> Option<Forecast> {
    let cancel = &Cancel::default();
    let config = &checkup.check("settings", |note| {
        let config = ConfigFile::new(dir, overrides).load()?;
        note(Grade::Ok, format!("{} threads", config.threads()));
        Ok(config)
    })?;
    let night = checkup.check("schedule", |note| forecast::night(config, note));
    checkup.check("sleep", |note| place::sleep(config, note));
    let champion =
        checkup.check("run", |note| place::run(dir, config, beginning.start(dir)?, note));
    checkup.check("site", |note| place::site(dir, note));
    checkup.check("disk", |note| place::disk(dir, config, note));
    checkup.check("gate", |note| engines::openings(config, note));
    for anchor in &config.gate.anchors {
        checkup.check("anchor", |note| engines::anchor(anchor, cancel, note));
    }
    checkup.check("cluster", |note| place::cluster(dir, config, note));
    let champion = &champion?;
    checkup.check("publish", |_| check_settings(&config.publish, shape(config, champion)));
    for target in &config.publish.targets {
        checkup.check("target", |note| place::target(target, dir, config, cancel, note));
    }
    let teachers =
        &checkup.check("teacher", |note| engines::teacher(config, champion, cancel, note))?;
    if let Some(command) = &config.train.command {
        checkup.check("hook", |note| hook::trial(command, dir, config, champion, cancel, note));
    } else {
        checkup.check("device", |note| forecast::device(config, champion, cancel, note));
    }
    let curriculum = &checkup
        .check("headroom", |note| forecast::headroom(config, champion, teachers, cancel, note))?;
    let (night, players) = (night?, (champion, teachers));
    checkup.check("yield", |note| Forecast::make(config, curriculum, players, night, cancel, note))
}
