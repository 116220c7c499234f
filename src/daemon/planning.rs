//! Beginning a generation that fits the time and the disk.

use std::time::Duration;

use anyhow::{Context, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use yonabe_gate::{Saturation, longest_test};
use yonabe_storage::{Generation, Stage, StageTime, TeacherInfo, VerdictKind};

use super::Daemon;
use super::pace::{Costs, Outlook, Size};
use super::setback::Interruption;
use super::start::champion;
use crate::diet::{Diet, Precedent};
use crate::trial::Trial;

/// The share of the time left that is planned for, since costs are only estimates.
const PLANNED_SHARE: f64 = 0.92;

/// What is recorded with a generation. It names no local path, since dashboards show it.
#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) size: Size,
    /// What a game was expected to cost.
    pub(super) costs: Option<Costs>,
    pub(super) teacher: TeacherInfo,
    /// How many reviews there were, whose blunders some of its games start from.
    pub(super) reviews: u32,
    #[serde(flatten)]
    pub(super) diet: Diet,
}

impl Plan {
    pub(super) fn of(generation: &Generation) -> anyhow::Result<Self> {
        Self::deserialize(&generation.settings).context("its stored settings cannot be read")
    }
}

impl Daemon {
    pub(super) fn begin_or_resume(&mut self) -> anyhow::Result<()> {
        let precedents = self.precedents()?;
        let diet = Diet::new(&self.config, self.teachers.has_static_labels(), &precedents);
        self.teachers.prepare(&champion(self.catalogue())?, diet.search_share);
        self.teachers.allow_doubling(self.config.has_every_core());
        let generation = match self.catalogue().current_generation()? {
            Some(generation) => self.amend(generation, diet)?,
            None => {
                ensure!(self.make_room()?, Interruption::OverBudget);
                // What was learnt in vain for one aim is no start for another.
                if precedents
                    .first()
                    .is_some_and(|last| last.diet.has_hindsight() != diet.has_hindsight())
                {
                    self.catalogue().forget_checkpoint()?;
                }
                self.catalogue().begin_generation(&self.plan(diet)?)?
            }
        };
        let (number, games) = (generation.number, Plan::of(&generation)?.size.games);
        tracing::info!("generation {number}: {games} games; now at {}", generation.stage);
        Ok(())
    }

    /// Makes a resumed generation's stages follow today's settings, from relabelling on.
    fn amend(&self, generation: Generation, diet: Diet) -> anyhow::Result<Generation> {
        let mut plan = Plan::of(&generation)?;
        if generation.stage <= Stage::Relabel {
            plan.teacher = self.teachers.info().clone();
            plan.diet.search_share = diet.search_share;
        }
        if generation.stage <= Stage::Train {
            plan.diet.train = diet.train;
            self.catalogue().amend_generation(generation.number, &plan)?;
        }
        Ok(generation)
    }

    /// Back to the start of a row of failures, or of today's teacher, who has new things to teach.
    fn precedents(&self) -> anyhow::Result<Vec<Precedent>> {
        let generations = self.catalogue().generations()?;
        let judged =
            generations.iter().rev().filter_map(|it| Some((it, it.verdict.as_ref()?.kind)));
        let mut precedents = Vec::new();
        for (generation, verdict) in judged {
            let Plan { diet, teacher, .. } = Plan::of(generation)?;
            if !self.teachers.is_same_as(&teacher) {
                break;
            }
            precedents.push(Precedent {
                diet,
                has_failed: verdict != VerdictKind::Promoted && generation.champion.net().is_some(),
                saturation: Saturation::of(&self.catalogue().probes(generation.number)?),
                time: Duration::from_secs_f64(self.learnt_for(Some(generation.number))?),
            });
            if !precedents.iter().all(|it| it.has_failed_like(&precedents[0])) {
                break;
            }
        }
        Ok(precedents)
    }

    /// When the work has to end: with `--for` or with the window, whichever is first.
    pub(super) fn deadline(&self) -> Option<Timestamp> {
        self.config.schedule.phase(Timestamp::now()).until.into_iter().chain(self.end).min()
    }

    /// The seconds from now in which a candidate has to be trained, if it is to be gated and rated
    /// before the deadline even when its test runs to the cap.
    pub(super) fn time_for_learning(&self) -> anyhow::Result<Option<f64>> {
        let Some(deadline) = self.deadline() else { return Ok(None) };
        let (gate, threads) = (&self.config.gate, self.config.threads().get() as f64);
        let left = PLANNED_SHARE * deadline.duration_since(Timestamp::now()).as_secs_f64();
        let mut test = longest_test(gate, self.catalogue(), &self.cancel)?.as_secs_f64() / threads;
        if self.deadline_met != Some(deadline) {
            // Better a gate that may have to resume than a window with no work in it.
            test = test.min(left / 2.0);
        }
        Ok(Some((left - test) / (1.0 + gate.check_share + gate.anchor_share)))
    }

    fn plan(&self, diet: Diet) -> anyhow::Result<Plan> {
        let (settings, threads) = (&self.config.generation, self.config.threads());
        let (size, costs) = match (settings.games, self.deadline()) {
            (Some(games), None) => (Size::of(games, threads), None),
            (_, deadline) => {
                let costs = self.last_costs(&diet)?.map_or_else(|| self.trial_costs(&diet), Ok)?;
                let learnt_for = self.learnt_for(None)?;
                let outlook =
                    Outlook { costs, threads, learnt_for, available: self.time_for_learning()? };
                if let Some(deadline) = deadline.filter(|_| deadline == self.deadline_met) {
                    ensure!(outlook.is_worthwhile(settings), Interruption::NoTime { deadline });
                }
                (outlook.size(settings), Some(costs))
            }
        };
        let reviews = self.catalogue().reviews_until(u32::MAX, 1)?.pop().map_or(0, |it| it.id);
        Ok(Plan { size, costs, teacher: self.teachers.info().clone(), reviews, diet })
    }

    /// The last generation's costs, if it was made as the next will be.
    fn last_costs(&self, diet: &Diet) -> anyhow::Result<Option<Costs>> {
        let last = self.catalogue().generations_until(u32::MAX, 1)?.pop();
        let number = last.as_ref().map_or(0, |last| last.number);
        let counts = self.catalogue().generation_counts(number)?;
        let trained = last.filter(|last| last.candidate.is_some() && counts.games > 0);
        let plan = trained.as_ref().map(Plan::of).transpose()?;
        if !plan.is_some_and(|last| {
            last.diet.costs_as_much_as(diet) && self.teachers.is_same_as(&last.teacher)
        }) {
            return Ok(None);
        }
        let per_game =
            |stages| anyhow::Ok(self.thread_seconds(Some(number), stages)? / counts.games as f64);
        let (play, learn) = (&[Stage::SelfPlay], &[Stage::Relabel, Stage::Train]);
        Ok(Some(Costs { play: per_game(play)?, learn: per_game(learn)? }))
    }

    fn trial_costs(&self, diet: &Diet) -> anyhow::Result<Costs> {
        let champion = champion(self.catalogue())?;
        let trial = || Trial::run(&self.config, diet, &champion, &self.teachers, &self.cancel);
        let Trial { play, label, train, .. } = self.workers.install(trial)?;
        Ok(Costs { play, learn: label + train })
    }

    /// The seconds on the clock that a generation's candidate took to make, or all of them did.
    fn learnt_for(&self, generation: Option<u32>) -> anyhow::Result<f64> {
        let stages = [Stage::SelfPlay, Stage::Relabel, Stage::Train];
        Ok(self.thread_seconds(generation, &stages)? / self.config.threads().get() as f64)
    }

    /// The time of the daemon's own threads. While a cluster works, they wait.
    fn thread_seconds(&self, generation: Option<u32>, stages: &[Stage]) -> anyhow::Result<f64> {
        let times = self.catalogue().stage_times(generation)?.into_iter();
        let seconds = |time: StageTime| match self.remote {
            Some(_) => time.wall_seconds * self.config.threads().get() as f64,
            None => time.core_seconds,
        };
        Ok(times.filter(|time| stages.contains(&time.stage)).map(seconds).sum())
    }
}
