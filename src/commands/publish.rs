//! `yonabe publish` and `rollback`. They leave a request in the catalogue, for the daemon's publisher if
//! there is one and otherwise for their own.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use serde_json::json;
use yonabe_publish::Settings;
use yonabe_records::NetId;
use yonabe_storage::{Catalogue, LiveStatus, OWN_SITE, Run, Severity, Wanted};

use super::Place;
use crate::config::{ConfigFile, Overrides};
use crate::daemon::announce;
use crate::daemon::publisher::{Publisher, check_settings};
use crate::naming;
use crate::output::console::say;

const TIMEOUT: Duration = Duration::from_secs(600);
/// The daemon is another process, and cannot wake us.
const POLL: Duration = Duration::from_millis(100);

/// Publish to every target now, which also approves the net
#[derive(Debug, clap::Args)]
pub struct Publish {
    #[command(flatten)]
    common: Common,
    /// Replace whatever this target has, and keep a copy; the name is needed if there are several
    #[arg(long, value_name = "TARGET")]
    force: Option<Option<String>>,
}

/// Publish an earlier net, until the next promotion
#[derive(Debug, clap::Args)]
pub struct Rollback {
    /// A generation's number, the start of a net's id, or `champion` [default: undo a rollback to a named net, or else go back one champion]
    net: Option<String>,
    /// Publish it even if it did not pass the gate
    #[arg(long, requires = "net")]
    force: bool,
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

/// What is to be published.
struct Choice {
    net: NetId,
    /// Where a plain `rollback` will lead, if not to the champion before `net`.
    undo: Option<NetId>,
}

pub fn publish(Publish { common, force }: Publish) -> anyhow::Result<()> {
    let (catalogue, settings) = common.open()?;
    let names = target_names(&settings);
    let forced = match (force.as_ref(), names.as_slice()) {
        (None, _) | (Some(None), []) => None,
        (Some(None), &[only]) => Some(only),
        (Some(None), _) => bail!(
            "say which target to force, as in `--force {}`; there are {}",
            names[0],
            names.join(", ")
        ),
        (Some(Some(name)), _) => {
            ensure!(names.contains(&name.as_str()), "yonabe.toml has no target called {name}");
            Some(name.as_str())
        }
    };
    let choice = Choice { net: latest(&catalogue)?, undo: catalogue.wanted()?.before_rollback };
    common.send(&catalogue, &settings, choice, forced)
}

pub fn rollback(Rollback { net, force, common }: Rollback) -> anyhow::Result<()> {
    let (catalogue, settings) = common.open()?;
    let champions: Vec<_> = catalogue.champions()?.iter().filter_map(|id| id.net()).collect();
    let Wanted { latest: published, before_rollback, .. } = catalogue.wanted()?;
    let place = champions.iter().rposition(|&id| Some(id) == published);
    let choice = match net {
        Some(name) => {
            let net = naming::net_in_run(&name, &catalogue)?;
            let is_new = published != Some(net);
            Choice {
                net,
                undo: published.filter(|_| is_new && place.is_some()).or(before_rollback),
            }
        }
        None => {
            latest(&catalogue)?;
            let earlier = place.unwrap_or(champions.len()).checked_sub(1).map(|n| champions[n]);
            let net = before_rollback.or(earlier).context(
                "no champion came before the published net; name a net, or `champion` for the newest",
            )?;
            Choice { net, undo: None }
        }
    };
    let (id, entry) = (choice.net.short(), catalogue.net(choice.net)?.filter(|it| it.kept));
    let entry = entry.with_context(|| format!("{id} has been pruned or lost"))?;
    if let Some(number) = entry.generation.filter(|_| !force && !champions.contains(&choice.net)) {
        let verdict = catalogue.generation(number)?.and_then(|it| it.verdict);
        let why =
            verdict.map_or("it has no verdict".into(), |it| format!("{}: {}", it.kind, it.reason));
        bail!(
            "{id} of generation {number} did not pass the gate ({why}); add --force to publish it anyway"
        );
    }
    common.send(&catalogue, &settings, choice, None)
}

fn target_names(settings: &Settings) -> Vec<&str> {
    settings.targets.iter().map(|target| target.name.as_str()).collect()
}

fn latest(catalogue: &Catalogue) -> anyhow::Result<NetId> {
    catalogue.wanted()?.latest.context("there is no net to publish until the first promotion")
}

impl Common {
    fn open(&self) -> anyhow::Result<(Catalogue, Settings)> {
        let catalogue = Catalogue::open_read_write(&self.place.dir)?;
        Ok((catalogue, ConfigFile::new(&self.place.dir, Overrides::default()).load_publishing()?))
    }

    fn send(
        &self,
        catalogue: &Catalogue,
        settings: &Settings,
        Choice { net, undo }: Choice,
        forced: Option<&str>,
    ) -> anyhow::Result<()> {
        let (dir, targets) = (&self.place.dir, target_names(settings));
        if !LiveStatus::new(dir).is_running()? {
            check_settings(settings, catalogue.store().net(net)?.shape())?;
        }
        if catalogue.wanted()?.latest != Some(net) {
            let message = format!("{} is to be published until the next promotion", net.short());
            announce(catalogue, Severity::Info, None, &message);
        }
        catalogue.choose_published(net, undo)?;
        catalogue.request_delivery(&targets, forced)?;
        await_attempts(dir, catalogue, settings)?;

        let names = [OWN_SITE].into_iter().chain(targets);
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
fn await_attempts(dir: &Path, catalogue: &Catalogue, settings: &Settings) -> anyhow::Result<()> {
    let started = Instant::now();
    while LiveStatus::new(dir).is_running()? {
        ensure!(
            started.elapsed() < TIMEOUT,
            "the daemon has not finished yet, though the request stands"
        );
        let deliveries = catalogue.deliveries()?;
        let is_waiting =
            |name: &str| deliveries.iter().any(|it| it.target == name && it.requests > 0);
        let is_local =
            catalogue.last_publication(OWN_SITE)?.map(|it| it.net) == catalogue.wanted()?.latest;
        if is_local && !settings.targets.iter().any(|target| is_waiting(&target.name)) {
            return Ok(());
        }
        std::thread::sleep(POLL);
    }
    Publisher::new(Run::open(dir)?.into(), settings.clone()).run_once()
}
