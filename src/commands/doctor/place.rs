//! The run directory, its site, and the machine that they are on.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use bytesize::ByteSize;
use yonabe_engine::{Evaluator, Net};
use yonabe_publish::{Site, Target};
use yonabe_records::{EvaluatorId, NetId};
use yonabe_relabel::Champion;
use yonabe_stage::Cancel;
use yonabe_stage::files::check_writable;
use yonabe_storage::{Catalogue, LiveStatus, Run, Store};

use super::findings::{Grade, Note};
use crate::awake::inhibit_sleep;
use crate::config::Config;
use crate::daemon::publisher::check_target;
use crate::daemon::{Start, champion, first_net, ignored_shape};
use crate::output::plural;
use crate::work::Remote;

/// Gives the champion that the night would start with.
pub(super) fn run(
    dir: &Path,
    config: &Config,
    start: Start,
    note: Note,
) -> anyhow::Result<Champion> {
    let champion = first_champion(dir, config, start, note)?;
    ignored_shape(config, &champion).into_iter().for_each(|message| note(Grade::Warning, message));
    Ok(champion)
}

fn first_champion(
    dir: &Path,
    config: &Config,
    start: Start,
    note: Note,
) -> anyhow::Result<Champion> {
    let has_catalogue = Run::inspect(dir)?;
    check_writable(&nearest_existing(dir)?)?;
    if LiveStatus::new(dir).is_running()? {
        note(Grade::Warning, "a daemon is at work here, so the speeds below will be low".into());
    }
    let catalogue = has_catalogue.then(|| Catalogue::open_read_only(dir)).transpose()?;
    if let Some(catalogue) = catalogue
        && let Some(status) = catalogue.status()?
    {
        let (generations, id) =
            (plural(status.generations.into(), "generation"), status.run.champion.short());
        first_net(config, start, Some(&status.run), catalogue.store())?;
        let champion = champion(&catalogue).context("try `yonabe verify --repair`")?;
        note(Grade::Ok, format!("goes on after {generations}, with {id} as champion"));
        return Ok(champion);
    }
    let champion = match first_net(config, start, None, &Store::new(dir))? {
        Some(file) => {
            Champion { id: NetId::of(&file).into(), evaluator: Net::from_bytes(&file)?.into() }
        }
        None => Champion { id: EvaluatorId::Handwritten, evaluator: Evaluator::Handwritten },
    };
    note(
        Grade::Ok,
        format!("a new one can begin in {}, from {}", dir.display(), champion.id.short()),
    );
    Ok(champion)
}

pub(super) fn site(dir: &Path, note: Note) -> anyhow::Result<()> {
    let site = Store::new(dir).site_dir();
    check_writable(&nearest_existing(&site)?)?;
    let live = Site::new(&site).check()?;
    let state =
        live.map_or("is yet to be made".into(), |live| format!("serves {}", live.net.id.short()));
    note(Grade::Ok, format!("{} {state}", site.display()));
    Ok(())
}

pub(super) fn target(
    target: &Target,
    dir: &Path,
    config: &Config,
    cancel: &Cancel,
    note: Note,
) -> anyhow::Result<()> {
    match check_target(target, &config.publish, dir, cancel)? {
        Some(warning) => note(Grade::Warning, warning),
        None => note(Grade::Ok, format!("{} can be published to", target.name)),
    }
    Ok(())
}

pub(super) fn cluster(dir: &Path, config: &Config, note: Note) -> anyhow::Result<()> {
    if let Some(remote) = Remote::of_run(dir, config)? {
        remote.cluster.dry_run()?;
        note(
            Grade::Ok,
            "Slurm would take the jobs; the yield below is for this machine alone".into(),
        );
    }
    Ok(())
}

pub(super) fn disk(dir: &Path, config: &Config, note: Note) -> anyhow::Result<()> {
    let free = fs4::available_space(nearest_existing(dir)?).context("cannot measure free space")?;
    let used = if dir.exists() { Store::new(dir).bytes()? } else { 0 };
    let (budget, least) = (config.disk.budget.as_u64(), config.disk.min_free.as_u64());
    let show = |bytes| ByteSize(bytes).display().si();
    ensure!(free >= least, "{} is free, and work waits for {}", show(free), show(least));

    let state = format!("{} free; the run has {} of its {}", show(free), show(used), show(budget));
    if budget.saturating_sub(used) <= free - least {
        note(Grade::Ok, state);
    } else {
        note(
            Grade::Warning,
            format!("{state}, and would pause before it prunes; lower `disk.budget`"),
        );
    }
    Ok(())
}

pub(super) fn sleep(config: &Config, note: Note) -> anyhow::Result<()> {
    match config.stay_awake.then(inhibit_sleep) {
        None => note(Grade::Ok, "`stay_awake` is off, so work stops if the machine sleeps".into()),
        Some(Err(error)) => note(Grade::Warning, format!("{error:#}")),
        Some(Ok(_)) if config.schedule.has_windows() => note(
            Grade::Ok,
            "the machine is kept awake within a window, but not woken when one opens".into(),
        ),
        Some(Ok(_)) => note(Grade::Ok, "the machine is kept awake while there is work".into()),
    }
    Ok(())
}

fn nearest_existing(path: &Path) -> anyhow::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    Ok(path.ancestors().find(|folder| folder.exists()).unwrap_or(&path).into())
}
