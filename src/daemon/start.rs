//! Getting a run going, and each of its generations.

use std::hash::{BuildHasher, RandomState};
use std::thread::available_parallelism;
use std::time::Instant;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use yonabe_engine::Net;
use yonabe_relabel::{Champion, Pool};
use yonabe_selfplay::OpeningFile;
use yonabe_stage::{Cancel, Seed};
use yonabe_storage::{EvaluatorId, Generation, NetId, Run, RunInfo, Severity, Stage};

use super::Daemon;
use super::pace::{Pace, Size};
use crate::config::Config;

/// Without static labels, a label costs about as much as a move of self-play and far more than
/// training on it. So there are fewer neighbours, and each label is used more often.
const NEIGHBOURS_WITH_SEARCH_LABELS: u16 = 3;
const EXTRA_REUSE_OF_SEARCH_LABELS: f64 = 4.0;

/// What the user said that the run begins from.
pub enum Start {
    /// Nothing: a new run begins from the shipped net.
    Unspecified,
    FromScratch,
    From(Box<Net>),
}

/// What is recorded with a generation. It names no local path, since dashboards show it.
#[derive(Serialize, Deserialize)]
pub(super) struct Recipe {
    pub(super) size: Size,
    pub(super) selfplay: yonabe_selfplay::Settings,
    teacher: yonabe_storage::TeacherInfo,
    pub(super) train: yonabe_train_hook::Settings,
}

impl Recipe {
    pub(super) fn of(generation: &Generation) -> anyhow::Result<Self> {
        Self::deserialize(&generation.settings).context("its stored settings cannot be read")
    }
}

impl Daemon {
    /// Tries everything that the night depends on, and only then begins the run if it is new.
    pub fn start(
        run: Run,
        config: Config,
        start: Start,
        deadline: Option<Instant>,
        cancel: Cancel,
    ) -> anyhow::Result<Self> {
        let existing = run.catalogue().run()?;
        let first = first_net(start, existing.as_ref())?
            .map(|net| run.store().put_net(&net))
            .transpose()?;
        let id = existing.map_or_else(
            || first.map_or(EvaluatorId::Handwritten, |net| net.id.into()),
            |run| run.champion,
        );
        let champion = Champion { id, evaluator: run.store().evaluator(id)? };
        let teachers = Pool::start(&config.teacher, &champion, &cancel)?;
        if let Some(path) = &config.gate.openings {
            OpeningFile::read(path)?;
        }
        let threads = config.threads.map_or_else(available_parallelism, Ok)?;
        let workers = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build()?;

        let any_seed = || Seed(RandomState::new().hash_one(0));
        let info =
            existing.map_or_else(|| run.catalogue().begin_run(any_seed(), first.as_ref()), Ok)?;
        let daemon = Self { run, config, seed: info.seed, teachers, workers, deadline, cancel };
        let verb = if existing.is_some() { "resumed" } else { "began" };
        let message = format!("{verb} on {threads} threads, with {} as champion", id.short());
        daemon.announce(Severity::Info, None, &message)?;
        daemon.introduce_teacher()?;
        daemon.publish()?;
        Ok(daemon)
    }

    fn introduce_teacher(&self) -> anyhow::Result<()> {
        let teacher = self.teachers.info();
        let message = match (self.teachers.is_built_in(), self.teachers.has_static_labels()) {
            (true, _) => "no teacher is set, so the champion's own deeper search teaches; \
                          YaneuraOu (--teacher) teaches far faster"
                .into(),
            (_, true) => format!("the teacher is {}, with static labels", teacher.name),
            (_, false) => format!("the teacher is {}, with search labels only", teacher.name),
        };
        self.announce(Severity::Info, None, &message)?;

        let Some(last) = self.catalogue().generations()?.pop() else { return Ok(()) };
        let before = Recipe::of(&last)?.teacher;
        // The built-in teacher's settings name its champion, which is meant to change.
        if before.name != teacher.name || before != *teacher && !self.teachers.is_built_in() {
            let message = format!(
                "the teacher, its net or its settings differ from those of generation {} ({}); \
                 old and new labels will be trained on together",
                last.number, before.name,
            );
            self.announce(Severity::Warning, None, &message)?;
        }
        Ok(())
    }

    pub(super) fn begin_or_resume(&mut self) -> anyhow::Result<()> {
        self.cancel.check()?;
        let generation = match self.catalogue().current_generation()? {
            Some(generation) => generation,
            None => {
                let id = self.catalogue().champion()?;
                self.teachers
                    .set_champion(&Champion { id, evaluator: self.store().evaluator(id)? });
                self.catalogue().begin_generation(&self.recipe()?)?
            }
        };
        let games = Recipe::of(&generation)?.size.games();
        tracing::info!(
            "generation {}: {games} games; now at {}",
            generation.number,
            generation.stage
        );
        Ok(())
    }

    fn recipe(&self) -> anyhow::Result<Recipe> {
        let (mut selfplay, mut train) = (self.config.selfplay.clone(), self.config.train.clone());
        if !self.teachers.has_static_labels() {
            selfplay.neighbours = selfplay.neighbours.min(NEIGHBOURS_WITH_SEARCH_LABELS);
            train.reuse *= EXTRA_REUSE_OF_SEARCH_LABELS;
        }
        let time_left = self.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let size = Size::next(&self.config.generation, self.pace()?, time_left, self.threads());
        Ok(Recipe { size, selfplay, teacher: self.teachers.info().clone(), train })
    }

    fn pace(&self) -> anyhow::Result<Option<Pace>> {
        let Some((number, counts)) = self.catalogue().generation_counts()?.pop_last() else {
            return Ok(None);
        };
        let seconds = |generation, stages: &[Stage]| {
            let times = self.catalogue().stage_times(generation)?.into_iter();
            anyhow::Ok(
                times
                    .filter(|time| stages.contains(&time.stage))
                    .map(|time| time.wall_seconds)
                    .sum::<f64>(),
            )
        };
        let learning = [Stage::SelfPlay, Stage::Relabel, Stage::Train];
        Ok(Some(Pace {
            learnt_for: seconds(None, &learning)?,
            per_game: seconds(Some(number), &learning)? / counts.games as f64,
            gate: seconds(Some(number), &[Stage::Gate])?,
        }))
    }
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
