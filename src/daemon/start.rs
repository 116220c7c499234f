//! Getting a run going.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use jiff::Timestamp;
use yonabe_engine::{Book, Evaluator, Net, Shape};
use yonabe_relabel::{Champion, Pool};
use yonabe_selfplay::OpeningFile;
use yonabe_stage::{Cancel, Seed};
use yonabe_storage::{Catalogue, EvaluatorId, NetId, Run, RunInfo, Scrutiny, Severity, Spent};
use yonabe_train_hook::Hook;

use super::{Daemon, announce};
use crate::config::{Config, ConfigFile};
use crate::courier::{Courier, check_settings};
use crate::work::Remote;

/// What the user said that the run begins from.
pub enum Start {
    /// Nothing: a new run begins from the shipped net.
    Unspecified,
    FromScratch,
    From(Box<Net>),
}

impl Daemon {
    /// Tries everything that the night depends on, and only then begins the run if it is new.
    pub fn start(
        (run, courier): (Arc<Run>, Arc<Courier>),
        (file, config): (ConfigFile, Config),
        start: Start,
        end: Option<Timestamp>,
        stop: Cancel,
    ) -> anyhow::Result<Self> {
        let (catalogue, store) = (run.catalogue(), run.store());
        let existing = catalogue.run()?;
        let has_shipped_book = existing.is_none() && matches!(start, Start::Unspecified);
        let first =
            first_net(start, existing.as_ref())?.map(|net| store.put_net(&net)).transpose()?;
        Hook::tidy(&store.hook_dir())?;
        run.mend(Scrutiny::Sizes, &stop, |deed| {
            announce(catalogue, Severity::Warning, None, &deed)
        })?;

        let fresh = || first.map_or(EvaluatorId::Handwritten, |net| net.id.into());
        let id = existing.map_or_else(fresh, |run| run.champion);
        let champion = Champion { id, evaluator: store.evaluator(id)? };
        let teachers = Pool::start(&config.teacher, &champion, &stop)?;
        check_surroundings(&config, &champion)?;

        let remote = remote(&run, &config)?;
        let seed = Seed(config.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 1));
        let info = existing.map_or_else(|| catalogue.begin_run(seed, first.as_ref()), Ok)?;
        ensure!(
            config.seed.is_none() || seed == info.seed,
            "the run in this directory has the seed {}; leave yours out, or choose another --dir",
            info.seed.0
        );
        if let Some(book) = has_shipped_book.then(Book::shipped).filter(|book| !book.is_empty()) {
            catalogue.adopt_book(Some(catalogue.add_book(&book)?))?;
        }
        let verb = if existing.is_some() { "resumed" } else { "began" };
        let message =
            format!("{verb} on {} threads, with {} as champion", config.threads(), id.short());
        let daemon = Self {
            workers: config.workers()?,
            seed: info.seed,
            deadline_met: None,
            cancel: stop.child(),
            run,
            file,
            config,
            teachers,
            remote,
            courier,
            end,
            stop,
        };
        daemon.announce(Severity::Info, None, &message);
        daemon.courier.forget_removed_targets()?;
        daemon.courier.publish_own_site()?;
        Ok(daemon)
    }
}

/// The run's champion, loaded.
pub fn champion(catalogue: &Catalogue) -> anyhow::Result<Champion> {
    let id = catalogue.champion()?;
    Ok(Champion { id, evaluator: catalogue.store().evaluator(id)? })
}

/// The shape of the nets that a run with this champion will train.
pub fn shape(config: &Config, champion: &Champion) -> Shape {
    match &champion.evaluator {
        Evaluator::Net(net) => net.shape(),
        Evaluator::Handwritten => config.train.shape,
    }
}

/// What the settings need from outside their own file.
pub(super) fn check_surroundings(config: &Config, champion: &Champion) -> anyhow::Result<()> {
    check_settings(&config.publish, shape(config, champion))?;
    config.gate.openings.as_deref().map(OpeningFile::read).transpose()?;
    Ok(())
}

/// The cluster that the settings name, once it has said that it would take our jobs.
pub(super) fn remote(run: &Arc<Run>, config: &Config) -> anyhow::Result<Option<Remote>> {
    let Some(remote) = Remote::of_run(run.store().dir(), config)? else {
        return Remote::recall(run.store().dir(), config).map(|_| None);
    };
    remote.cluster.rehearse()?;
    let run = Arc::clone(run);
    let charge = move |core| {
        let (catalogue, spent) = (run.catalogue(), Spent { wall: Duration::ZERO, core });
        catalogue
            .current_generation()?
            .map(|it| catalogue.add_time(it.number, spent))
            .transpose()?;
        Ok(())
    };
    Ok(Some(Remote { on_bout: Box::new(charge), ..remote }))
}

/// The file of the net that a new run begins from. A run that has begun needs none, and is not
/// resumed under flags that say that it began from something else.
fn first_net(start: Start, existing: Option<&RunInfo>) -> anyhow::Result<Option<Vec<u8>>> {
    let file = match start {
        Start::Unspecified if existing.is_some() => return Ok(None),
        Start::Unspecified => Some(Net::shipped().to_bytes()),
        Start::FromScratch => None,
        Start::From(net) => Some(net.to_bytes()),
    };
    let Some(run) = existing else { return Ok(file) };
    let asked = file.map_or(EvaluatorId::Handwritten, |file| NetId::of(&file).into());
    ensure!(
        asked == run.start,
        "the run in this directory began from {}, not from {}; leave out --from and \
         --from-scratch to resume it, or choose another --dir",
        run.start.short(),
        asked.short(),
    );
    Ok(None)
}
