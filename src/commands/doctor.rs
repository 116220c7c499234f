//! `yonabe doctor`: tries everything that a night depends on, and changes nothing.

mod engines;
mod forecast;
mod hook;
mod place;

use std::path::Path;

use anyhow::ensure;
use serde::Serialize;
use serde_json::json;
use yonabe_stage::Cancel;

use self::forecast::Forecast;
use super::Place;
use crate::config::{ConfigFile, Overrides};
use crate::courier::check_settings;
use crate::daemon::shape;
use crate::output::console::say;

/// Try the settings, the teacher and the disk, and estimate a night's yield
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    overrides: Overrides,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Grade {
    Ok,
    Warning,
    Error,
}

#[derive(Serialize)]
struct Finding {
    subject: &'static str,
    grade: Grade,
    message: String,
}

/// Findings, which are printed as they come unless they are wanted as JSON.
struct Checkup {
    findings: Vec<Finding>,
    is_quiet: bool,
}

impl Checkup {
    fn note(&mut self, subject: &'static str, grade: Grade, message: impl ToString) {
        let message = message.to_string();
        let mark = match grade {
            Grade::Ok => "ok",
            Grade::Warning => "warning",
            Grade::Error => "ERROR",
        };
        if !self.is_quiet {
            say!("{mark:8} {subject:9} {message}");
        }
        self.findings.push(Finding { subject, grade, message });
    }

    /// Runs a check, whose failure is a finding like any other.
    fn check<T>(
        &mut self,
        subject: &'static str,
        check: impl FnOnce(Note) -> anyhow::Result<T>,
    ) -> Option<T> {
        let outcome = check(&mut |grade, message| self.note(subject, grade, message));
        outcome.map_err(|error| self.note(subject, Grade::Error, format!("{error:#}"))).ok()
    }
}

/// Where a check puts its findings.
type Note<'a> = &'a mut dyn FnMut(Grade, String);

pub fn run(Args { place: Place { dir }, overrides, json }: Args) -> anyhow::Result<()> {
    let mut checkup = Checkup { findings: Vec::new(), is_quiet: json };
    let forecast = examine(&dir, overrides, &mut checkup);
    let errors = checkup.findings.iter().filter(|finding| finding.grade == Grade::Error).count();
    if json {
        say!("{}", json!({ "findings": checkup.findings, "yield": forecast }));
    }
    ensure!(errors == 0, "{errors} of the checks failed");
    Ok(())
}

fn examine(dir: &Path, overrides: Overrides, checkup: &mut Checkup) -> Option<Forecast> {
    let cancel = &Cancel::default();
    let config = &checkup.check("settings", |note| {
        let config = ConfigFile::new(dir, overrides).load()?;
        note(Grade::Ok, format!("{} threads", config.threads()));
        Ok(config)
    })?;
    let night = checkup.check("schedule", |note| forecast::night(config, note));
    let champion = checkup.check("run", |note| place::run(dir, note));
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
    }
    let night = night?;
    checkup.check("yield", |note| Forecast::make(config, champion, teachers, night, cancel, note))
}
