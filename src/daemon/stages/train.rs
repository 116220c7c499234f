//! From labels to a candidate.

use std::thread;

use indicatif::HumanCount;
use yonabe_records::NetId;
use yonabe_stage::{Cancel, Uptime};
use yonabe_storage::{Generation, Severity, Spent, Stage, StoredNet, Training, TrainingDevice};
use yonabe_train_hook::{Checkpoint, Device, Hook, Job, Settings, Trained};

use super::selfplay;
use crate::daemon::context::Context;
use crate::daemon::curriculum::Curriculum;
use crate::daemon::lineage::{Base, experience};
use crate::daemon::plan::Plan;
use crate::daemon::{growth, window};

/// A net that is stored, and has yet to be recorded.
pub struct Candidate {
    pub net: StoredNet,
    /// The net that its training began from.
    pub parent: Option<NetId>,
    pub training: Training,
    pub spent: Spent,
}

/// Has the generation's training begin from random weights.
pub fn reset(cx: Context, generation: &Generation) -> anyhow::Result<()> {
    anyhow::ensure!(cx.config.train.command.is_none(), "only the built-in trainer begins afresh");
    let blank = Checkpoint::random(cx.config.train.first_shape(), cx.seed.derive("model", 0));
    let id = cx.store().put_checkpoint(&blank.to_bytes())?;
    Ok(cx.catalogue.record_checkpoint(generation.number, id, Spent::default())?)
}

/// While a GPU trains, the cores play the next generation's games, if the run `goes_on` to one.
pub fn run(cx: Context, generation: &Generation, goes_on: bool) -> anyhow::Result<Candidate> {
    let (number, curriculum) = (generation.number, Plan::of(generation)?.curriculum);
    let (settings, catalogue) = (&curriculum.train, cx.catalogue);
    let (window, base) = &match curriculum.is_of_own_games() {
        true => {
            (window::of_own_games(catalogue, generation)?, Base::champion(catalogue, generation)?)
        }
        false => (window::of_labels(catalogue)?, Base::of(catalogue, generation)?),
    };
    let job = Job {
        settings,
        read: &|id| Ok(cx.store().shard(id)?),
        window,
        seed: cx.seed.derive("train", number.into()),
        progress: &cx.meter(generation, Some(window.positions(settings)), "positions"),
        cancel: cx.cancel,
    };
    let mut clock = Clock { since: Uptime::now(), threads: cx.config.threads().get() as u32 };
    if let Some(command) = &settings.command {
        let delegate = || delegate(cx, &job, command, (number, base), &mut clock);
        let trained = cx.workers.threads.install(delegate)?;
        return store(cx, number, (trained, None), base.net, settings, clock.lap());
    }

    let (start, parent) = starting_point(cx, &job, &curriculum, base)?;
    let device = cx.workers.threads.install(|| Device::choose(settings, &start, cx.cancel))?;
    introduce(cx, number, &device)?;
    let train = || train_here(cx, &job, start, (number, &device), &mut clock);
    let trained = if device.is_gpu() && goes_on && cx.workers.cluster.is_none() {
        // Self-play takes every one of the usual threads, so the loader gets others.
        let threads = cx.config.workers()?;
        while_playing_ahead(cx, generation, &device, || threads.install(train))
    } else {
        cx.workers.threads.install(train)
    }?;
    let device = TrainingDevice { name: device.name().into(), reason: device.reason() };
    store(cx, number, (trained, Some(device)), parent, settings, clock.lap())
}

/// The weights to begin from, and the net that they are of.
fn starting_point(
    cx: Context,
    job: &Job,
    curriculum: &Curriculum,
    base: &Base,
) -> anyhow::Result<(Checkpoint, Option<NetId>)> {
    let saved = cx.catalogue.checkpoint()?.map(|id| cx.store().checkpoint(id)).transpose()?;
    let saved = saved.map(|file| Checkpoint::from_bytes(&file)).transpose()?;
    let is_wanted = |it: &Checkpoint| base.is_newest || it.is_within(job) || it.is_blank(job);
    let start = match (saved.filter(is_wanted), base.net) {
        (Some(saved), _) => saved,
        (None, Some(id)) => {
            let (positions, is_foreign) = experience(cx.catalogue, id)?;
            Checkpoint::from_net(&cx.store().net(id)?, positions, is_foreign)
        }
        (None, None) => {
            Checkpoint::random(growth::first_shape(cx.config), cx.seed.derive("model", 0))
        }
    };
    let parent = base.net.filter(|_| !start.is_blank(job));
    Ok((start.grown(curriculum.width, curriculum.adds_threats, job.seed), parent))
}

/// Says what trains, unless the last generation was trained on the same and nothing has failed.
fn introduce(cx: Context, number: u32, device: &Device) -> anyhow::Result<()> {
    let last = cx.catalogue.training(number - 1)?.and_then(|training| training.device);
    let message = format!("training on {}: {}", device.name(), device.reason());
    if device.failure().is_some() {
        cx.announce(Severity::Warning, Some(number), &message);
    } else if last.is_none_or(|last| last.name != device.name()) {
        cx.announce(Severity::Info, Some(number), &message);
    }
    Ok(())
}

fn train_here(
    cx: Context,
    job: &Job,
    start: Checkpoint,
    (number, device): (u32, &Device),
    clock: &mut Clock,
) -> Result<Trained, yonabe_train_hook::Error> {
    let mut was_gpu = device.is_gpu();
    job.train(start, device, |checkpoint| {
        if std::mem::replace(&mut was_gpu, device.is_gpu()) && !was_gpu {
            let message = format!("{}, so the CPU has taken over the training", device.reason());
            cx.announce(Severity::Warning, Some(number), &message);
        }
        if cfg!(debug_assertions) && std::env::var_os("YONABE_TEST_UNPLUG_GPU").is_some() {
            device.unplug();
        }
        let id = cx.store().put_checkpoint(&checkpoint.to_bytes())?;
        Ok(cx.catalogue.record_checkpoint(number, id, clock.lap())?)
    })
}

/// Units that have begun when `train` ends well are played to their end.
fn while_playing_ahead<T, E>(
    cx: Context,
    generation: &Generation,
    device: &Device,
    train: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    let (over, cancel) = (Cancel::default(), &cx.cancel.child());
    let is_idle = || device.is_gpu() && !over.is_cancelled();
    thread::scope(|scope| {
        scope.spawn(|| {
            // The candidate must not be lost over this, and the next self-play will meet it again.
            if let Err(error) = selfplay::ahead(Context { cancel, ..cx }, generation, &is_idle) {
                tracing::debug!("stopped playing ahead: {error:#}");
            }
        });
        over.cancel_after(train).inspect_err(|_| cancel.cancel())
    })
}

fn delegate(
    cx: Context,
    job: &Job,
    command: &str,
    (number, base): (u32, &Base),
    clock: &mut Clock,
) -> anyhow::Result<Trained> {
    let start = base.net.map(|id| cx.store().net(id)).transpose()?;
    let (start, threads) = (start.as_ref(), cx.config.threads().get());
    let (here, room) = (cx.store().dir(), cx.disk().room()?);
    let trained =
        job.delegate(&Hook { command, here, start, room, threads }, &cx.store().hook_dir());
    cx.catalogue.add_time(number, clock.lap())?;
    let trained = trained?;
    cx.catalogue.forget_checkpoint()?;
    Ok(trained)
}

fn store(
    cx: Context,
    number: u32,
    (trained, device): (Trained, Option<TrainingDevice>),
    parent: Option<NetId>,
    settings: &Settings,
    spent: Spent,
) -> anyhow::Result<Candidate> {
    let net = cx.store().put_net(&trained.net.to_bytes())?;
    let times = cx.catalogue.stage_times(Some(number))?;
    let before = times.iter().find(|time| time.stage == Stage::Train);
    let seconds = spent.wall.as_secs_f64() + before.map_or(0.0, |time| time.wall_seconds);
    let Trained { positions, loss_curve, holdout_loss, quantization_error, bands, .. } = trained;
    let training = Training {
        positions,
        seconds,
        loss_curve,
        holdout_loss,
        quantization_error,
        bands,
        device,
    };

    let loss = holdout_loss.map(|loss| format!("; holdout loss {loss:.5}")).unwrap_or_default();
    let (id, positions) = (net.id.short(), HumanCount(positions));
    tracing::info!("trained {id} on {positions} positions in {seconds:.0} s{loss}");
    if let Some(share) = trained.decided_shortfall {
        let (drawn, set) = (100.0 * share, 100.0 * settings.decided_share);
        let message = format!(
            "{drawn:.0}% of the positions trained on were decided, not {set:.0}%, since more \
                 would repeat the same few; selfplay.played_out_share sets their supply"
        );
        cx.announce(Severity::Warning, Some(number), &message);
    }
    Ok(Candidate { net, parent, training, spent })
}

/// Times work that keeps all the threads busy.
struct Clock {
    since: Uptime,
    threads: u32,
}

impl Clock {
    fn lap(&mut self) -> Spent {
        let wall = std::mem::replace(&mut self.since, Uptime::now()).elapsed();
        Spent { wall, core: wall * self.threads }
    }
}
