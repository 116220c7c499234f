//! How long the next night is, and what it should make.

use anyhow::Context;
use bytesize::ByteSize;
use indicatif::HumanCount;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use yonabe_engine::Net;
use yonabe_relabel::{Champion, Pool};
use yonabe_stage::Cancel;
use yonabe_train_hook::Device;

use super::findings::{Grade, Note};
use crate::config::Config;
use crate::daemon::curriculum::{Curriculum, Evidence};
use crate::headroom::Headroom;
use crate::trial::{Trial, first_weights};

const USUAL_NIGHT: SignedDuration = SignedDuration::from_hours(8);
/// About what the tests that decide promotions add to the time for learning.
const TEST_SHARE: f64 = 0.15;

/// The length of the window that is open or opens next.
pub(super) fn night(config: &Config, note: Note) -> anyhow::Result<SignedDuration> {
    let (schedule, now) = (&config.schedule, Timestamp::now());
    let phase = schedule.phase(now);
    let start = if phase.is_open { now } else { phase.until.context("no window ever opens")? };
    let Some(end) = schedule.phase(start).until else {
        note(Grade::Ok, "it may work at any time".into());
        return Ok(USUAL_NIGHT);
    };
    note(Grade::Ok, format!("from {} to {}", schedule.show(start), schedule.show(end)));
    Ok(end.duration_since(start))
}

/// Says what would train, and why.
pub(super) fn device(
    config: &Config,
    champion: &Champion,
    cancel: &Cancel,
    note: Note,
) -> anyhow::Result<()> {
    Device::check(&config.train)?;
    let start = first_weights(config, champion);
    let device = config.workers()?.install(|| Device::choose(&config.train, &start, cancel))?;
    let grade = if device.failure().is_some() { Grade::Warning } else { Grade::Ok };
    note(grade, format!("{} trains: {}", device.name(), device.reason()));
    Ok(())
}

/// Says what the teacher has to give, and gives what the night would begin by learning from.
pub(super) fn headroom(
    config: &Config,
    champion: &Champion,
    teachers: &Pool,
    cancel: &Cancel,
    note: Note,
) -> anyhow::Result<Curriculum> {
    let mut evidence = Evidence {
        champion: champion.evaluator.net().map(Net::shape),
        has_teacher: !teachers.is_built_in(),
        has_static_labels: teachers.has_static_labels(),
        ..Evidence::default()
    };
    // `--quick` has no time for the match.
    if config.gate.max_games.is_none() || config.train.hindsight != Some(false) {
        let limits = (config.threads(), config.gate.max_games);
        evidence.headroom = Headroom::measure(teachers, champion, limits, cancel)?;
    }
    let curriculum = Curriculum::new(config, &evidence);
    match evidence.headroom {
        Some(it) => {
            note(if it.is_promising() { Grade::Ok } else { Grade::Warning }, it.to_string())
        }
        None => note(Grade::Ok, format!("the run {}", curriculum.reasons[0])),
    }
    Ok(curriculum)
}

#[derive(Serialize)]
pub(super) struct Forecast {
    hours: f64,
    games: u64,
    labels: u64,
    bytes: u64,
}

impl Forecast {
    pub(super) fn make(
        config: &Config,
        curriculum: &Curriculum,
        (champion, teachers): (&Champion, &Pool),
        night: SignedDuration,
        cancel: &Cancel,
        note: Note,
    ) -> anyhow::Result<Self> {
        let threads = config.threads().get();
        let workers = config.workers()?;
        let trial =
            workers.install(|| Trial::run(config, curriculum, champion, teachers, cancel))?;

        let judging = TEST_SHARE + config.gate.check_share + config.gate.anchor_share;
        let learning = night.as_secs_f64() * threads as f64 / (1.0 + judging);
        let games = learning / (trial.play + trial.label + trial.train);
        let [games, labels, bytes] =
            [1.0, trial.labels, trial.bytes].map(|each| rough(games * each));
        let hours = night.as_secs_f64() / 3600.0;
        note(
            Grade::Ok,
            format!(
                "about {} games and {} labels in {hours:.1} h, which take {}",
                HumanCount(games),
                HumanCount(labels),
                ByteSize(bytes).display().si(),
            ),
        );
        Ok(Self { hours, games, labels, bytes })
    }
}

/// To two figures.
fn rough(value: f64) -> u64 {
    let step = 10_f64.powf((value.log10().floor() - 1.0).max(0.0));
    ((value / step).round() * step) as u64
}
