//! Getting a run going.

use std::hash::{BuildHasher, RandomState};

use anyhow::{Context, ensure};
use yonabe_engine::{Book, Evaluator, Net, Shape};
use yonabe_records::{EvaluatorId, NetId};
use yonabe_relabel::{Champion, Magnitude, Pool};
use yonabe_selfplay::OpeningFile;
use yonabe_stage::{Cancel, Seed};
use yonabe_storage::{Run, RunInfo, Severity, Store, Thoroughness};
use yonabe_train_hook::Device;
use yonabe_train_hook::Hook;

use super::publisher::check_settings;
use super::{announce, growth};
use crate::config::Config;

const BROKEN_NET: &str = "the net of --from is broken, and was not taken; if you converted it, \
                          check that no matrix is transposed, and the order of its features";

/// What the user said that the run begins from.
pub enum Start {
    /// Nothing: a new run begins from the shipped net.
    Unspecified,
    FromScratch,
    From(Box<Net>),
}

/// Tries the teacher and the settings, and only then begins the run if it is new.
pub(super) fn open(
    run: &Run,
    config: &Config,
    start: Start,
    stop: &Cancel,
) -> anyhow::Result<(Seed, Pool)> {
    let (catalogue, store) = (run.catalogue(), run.store());
    let existing = catalogue.run()?;
    let has_shipped_book = existing.is_none() && matches!(start, Start::Unspecified);
    let first = first_net(config, start, existing.as_ref(), store)?
        .map(|net| store.put_net(&net))
        .transpose()?;
    Hook::tidy(&store.hook_dir())?;
    run.mend(Thoroughness::Sizes, stop, |repair| {
        announce(catalogue, Severity::Warning, None, &repair)
    })?;

    let fresh = || first.map_or(EvaluatorId::Handwritten, |net| net.id.into());
    let id = existing.map_or_else(fresh, |run| run.champion);
    let champion = Champion { id, evaluator: store.evaluator(id)? };
    let scale = Magnitude::of_run(&store.evaluator(existing.map_or(id, |run| run.start))?);
    config.fetch_teacher(stop)?;
    let teachers = Pool::start(&config.teacher, &champion, stop)?.on_scale(scale);
    check_surroundings(config, &champion)?;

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
    announce(catalogue, Severity::Info, None, &message);
    ignored_shape(config, &champion).inspect(|it| announce(catalogue, Severity::Warning, None, it));
    Ok((info.seed, teachers))
}

/// The shape of the nets that a run with this champion will train.
pub fn shape(config: &Config, champion: &Champion) -> Shape {
    champion.evaluator.net().map_or_else(|| growth::first_shape(config), Net::shape)
}

/// What to say if the settings ask for another shape than that.
pub fn ignored_shape(config: &Config, champion: &Champion) -> Option<String> {
    let shape = shape(config, champion);
    if shape.has_threats() && config.train.command.is_some() {
        return Some(format!(
            "train.command gets the champion without its threats, and will find it hard to beat; {}",
            growth::WAY_BACK
        ));
    }
    config.train.shape.filter(|&set| set != shape && set.with_threats(false) != shape).map(|set| {
        format!(
            "train.shape is {set}, but a run keeps its champion's shape, {shape}; \
             `yonabe net distil` makes a net of another shape to begin from"
        )
    })
}

/// What the settings need from outside their own file.
pub(super) fn check_surroundings(config: &Config, champion: &Champion) -> anyhow::Result<()> {
    check_settings(&config.publish, shape(config, champion))?;
    config.gate.openings.as_deref().map(OpeningFile::read).transpose()?;
    Device::check(&config.train)
        .context("train.device is \"gpu\"; install its driver, or use \"auto\"")?;
    Ok(())
}

/// The file of the net that a new run begins from. A run that has begun needs none, and is not
/// resumed under flags that say that it began from something else.
pub fn first_net(
    config: &Config,
    start: Start,
    existing: Option<&RunInfo>,
    store: &Store,
) -> anyhow::Result<Option<Vec<u8>>> {
    let (asked, run) = match (start, existing) {
        (Start::Unspecified, None) => return Ok(Some(growth::shipped(config))),
        (Start::Unspecified, Some(_)) | (Start::FromScratch, None) => return Ok(None),
        (Start::From(net), None) => {
            let file = net.to_bytes();
            Magnitude::of(&Evaluator::from(*net)).context(BROKEN_NET)?;
            return Ok(Some(file));
        }
        (Start::FromScratch, Some(run)) => (None, run),
        (Start::From(net), Some(run)) => (Some(net), run),
    };
    // One net has a different file, and so a different id, in each version of the format.
    let began = run.start.net().map(|id| store.net(id)).transpose()?;
    ensure!(
        began.map(|net| net.weights()) == asked.as_ref().map(|net| net.weights()),
        "the run in this directory began from {}, not from {}; leave out --from and \
         --from-scratch to resume it, or choose another --dir",
        run.start.short(),
        asked.map_or(EvaluatorId::Handwritten, |net| NetId::of(&net.to_bytes()).into()).short(),
    );
    Ok(None)
}
