//! `yonabe publish` and `rollback`. They leave word in the catalogue, for the daemon's publisher if
//! there is one and otherwise for their own.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use serde_json::json;
use yonabe_publish::Settings;
use yonabe_records::NetId;
use yonabe_stage::Cancel;
use yonabe_storage::{Catalogue, LiveStatus, OWN_SITE, Run, Severity};

use super::{Place, SHORTEST_ID, net_named};
use crate::config::{ConfigFile, Overrides};
use crate::daemon::announce;
use crate::daemon::publisher::{Publisher, check_settings};
use crate::output::console::say;

const PATIENCE: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_millis(100);

/// Publish to every target now, which also approves the net
#[derive(Debug, clap::Args)]
pub struct Publish {
    #[command(flatten)]
    common: Common,
    /// Replace even a net from elsewhere that ours has not beaten
    #[arg(long)]
    force: bool,
}

/// Publish an earlier net, until the next promotion
#[derive(Debug, clap::Args)]
pub struct Rollback {
    /// A generation's number, the start of a net's id, or `champion` [default: the champion before the published one]
    net: Option<String>,
    #[command(flatten)]
    common: Common,
}

#[derive(Debug, clap::Args)]
struct Common {
    #[command(flatten)]
    place: Place,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

pub fn publish(Publish { common, force }: Publish) -> anyhow::Result<()> {
    let catalogue = Catalogue::open_read_write(&common.place.dir)?;
    common.send(&catalogue, latest(&catalogue)?, force)
}

pub fn rollback(Rollback { net, common }: Rollback) -> anyhow::Result<()> {
    let catalogue = Catalogue::open_read_write(&common.place.dir)?;
    let champions: Vec<_> = catalogue.champions()?.iter().filter_map(|id| id.net()).collect();
    let net = match net.as_deref() {
        None => {
            let published = latest(&catalogue)?;
            let earlier =
                champions.iter().rposition(|&id| id == published).and_then(|n| n.checked_sub(1));
            champions[earlier.context("no champion came before the published net; name a net")?]
        }
        Some("champion") => catalogue.champion()?.net().context("the champion is not a net")?,
        Some(id) if id.len() >= SHORTEST_ID => net_named(id, &catalogue)?,
        Some(number) => of_generation(number, &catalogue)?,
    };
    ensure!(
        catalogue.net(net)?.is_some_and(|it| it.kept),
        "{} has been pruned or lost",
        net.short()
    );
    common.send(&catalogue, net, false)
}

fn latest(catalogue: &Catalogue) -> anyhow::Result<NetId> {
    catalogue.wanted()?.latest.context("there is no net to publish until the first promotion")
}

fn of_generation(text: &str, catalogue: &Catalogue) -> anyhow::Result<NetId> {
    let net = match text.parse() {
        Ok(0) => catalogue.run()?.and_then(|run| run.start.net()),
        Ok(number) => catalogue.generation(number)?.and_then(|generation| generation.candidate),
        Err(_) => {
            bail!("{text} is neither a generation's number nor {SHORTEST_ID} digits of an id")
        }
    };
    net.with_context(|| format!("generation {text} has no net"))
}

impl Common {
    fn send(&self, catalogue: &Catalogue, net: NetId, force: bool) -> anyhow::Result<()> {
        let dir = &self.place.dir;
        let settings = ConfigFile::new(dir, Overrides::default()).load_publishing()?;
        if !LiveStatus::new(dir).is_running()? {
            check_settings(&settings, catalogue.store().net(net)?.shape())?;
        }
        if catalogue.wanted()?.latest != Some(net) {
            let message = format!("{} is to be published until the next promotion", net.short());
            announce(catalogue, Severity::Info, None, &message);
        }
        catalogue.choose_published(net)?;
        settings.targets.iter().try_for_each(|target| catalogue.hasten(&target.name, force))?;
        see_through(dir, catalogue, &settings)?;

        let names =
            [OWN_SITE].into_iter().chain(settings.targets.iter().map(|it| it.name.as_str()));
        let attempts = names.filter_map(|name| catalogue.last_publication(name).transpose());
        let attempts = attempts.collect::<Result<Vec<_>, _>>()?;
        if self.json {
            say!("{}", json!({ "net": net, "publications": attempts }));
        }
        for attempt in attempts.iter().filter(|_| !self.json) {
            match &attempt.failure {
                None => say!("{}: {} is live", attempt.target, attempt.net.short()),
                Some(failure) => say!("{}: {failure}", attempt.target),
            }
        }
        let failed = attempts.iter().filter(|attempt| attempt.failure.is_some()).count();
        ensure!(
            failed == 0,
            "{failed} of the sites may not have it yet; `yonabe run` keeps trying"
        );
        Ok(())
    }
}

/// Returns once every site has been tried.
fn see_through(dir: &Path, catalogue: &Catalogue, settings: &Settings) -> anyhow::Result<()> {
    let started = Instant::now();
    while LiveStatus::new(dir).is_running()? {
        ensure!(
            started.elapsed() < PATIENCE,
            "the daemon has not finished yet, though the order stands"
        );
        let deliveries = catalogue.deliveries()?;
        let is_waiting =
            |name: &str| deliveries.iter().any(|it| it.target == name && it.stamp.is_empty());
        let is_local =
            catalogue.last_publication(OWN_SITE)?.map(|it| it.net) == catalogue.wanted()?.latest;
        if is_local && !settings.targets.iter().any(|target| is_waiting(&target.name)) {
            return Ok(());
        }
        std::thread::sleep(POLL);
    }
    let publisher = Publisher::new(Run::open(dir)?.into(), settings.clone());
    publisher.publish_own_site()?;
    publisher.round(&Cancel::default());
    Ok(())
}
