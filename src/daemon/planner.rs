//! Beginning a generation that fits the time and the disk.

use std::time::Duration;

use anyhow::ensure;
use yonabe_engine::Net;
use yonabe_gate::{Ledger, longest_test};
use yonabe_relabel::{Champion, Pool};
use yonabe_storage::{Generation, Severity, Stage, StageTime, VerdictKind};
use yonabe_train_hook::Settings;

use super::context::Context;
use super::curriculum::{Attempt, Curriculum, Evidence};
use super::deadline::Deadlines;
use super::failure::Interruption;
use super::growth::Room;
use super::lineage::experience;
use super::lines::focus;
use super::pace::{Costs, Size, Sizing, time_before_test};
use super::plan::Plan;
use super::{champion, sources};
use crate::config::MAX_GAMES;
use crate::headroom::Headroom;
use crate::trial::Trial;

/// A generation of fewer games, as with `--quick`, says nothing of what the run should learn from.
const FEWEST_TELLING_GAMES: u32 = 50;

pub(super) struct Planner<'a> {
    pub(super) cx: Context<'a>,
    pub(super) teachers: &'a mut Pool,
    pub(super) deadlines: Deadlines,
}

impl Planner<'_> {
    pub(super) fn begin_or_resume(&mut self) -> anyhow::Result<Generation> {
        sources::drop_harmful(self.cx, self.teachers.info())?;
        let champion = champion(self.cx.catalogue)?;
        let curriculum = self.curriculum(&champion)?;
        self.teachers.prepare(&champion, curriculum.search_share);
        self.teachers.allow_doubling(self.cx.config.has_every_core());
        let generation = match self.cx.catalogue.current_generation()? {
            Some(generation) => self.amend(generation, curriculum)?,
            None => {
                ensure!(self.cx.disk().make_room()?, Interruption::OverBudget);
                self.cx.catalogue.begin_generation(&self.plan(curriculum)?)?
            }
        };
        let (number, Plan { size, curriculum, .. }) = (generation.number, Plan::of(&generation)?);
        tracing::info!("generation {number}: {} games; now at {}", size.games, generation.stage);
        curriculum.reasons.iter().for_each(|reason| tracing::info!("{reason}"));
        Ok(generation)
    }

    /// Makes what is left of a resumed generation follow today's settings. Its self-play keeps to
    /// its own once a unit is stored, but for a lower number of games.
    fn amend(&self, generation: Generation, curriculum: Curriculum) -> anyhow::Result<Generation> {
        let (mut plan, number) = (Plan::of(&generation)?, generation.number);
        if generation.stage == Stage::SelfPlay {
            if self.cx.catalogue.generation_counts(number)?.games == 0 {
                plan = self.plan(curriculum.clone())?;
            }
            let most = self.cx.config.generation.games.unwrap_or(MAX_GAMES);
            plan.size = plan.size.at_most(most);
        }
        // Games that were played for one course would make a poor lesson under the other.
        let is_alike = plan.curriculum.is_of_own_games() == curriculum.is_of_own_games();
        if generation.stage <= Stage::Relabel {
            plan.teacher = self.teachers.info().clone();
            plan.curriculum.headroom = curriculum.headroom;
            plan.curriculum.search_share = curriculum.search_share;
        }
        if generation.stage <= Stage::Train {
            let Settings { hindsight, reuse, .. } =
                if is_alike { &curriculum.train } else { &plan.curriculum.train };
            plan.curriculum.train =
                Settings { hindsight: *hindsight, reuse: *reuse, ..curriculum.train };
            self.cx.catalogue.amend_generation(number, &plan)?;
        }
        Ok(Generation { settings: serde_json::to_value(plan)?, ..generation })
    }

    fn curriculum(&self, champion: &Champion) -> anyhow::Result<Curriculum> {
        let (config, net) = (self.cx.config, champion.evaluator.net());
        let trained = champion.id.net().map(|id| experience(self.cx.catalogue, id)).transpose()?;
        let positions = trained.map_or(0, |(positions, _)| positions);
        let mut evidence = Evidence {
            champion: net.map(Net::shape),
            room: net.map(|net| Room::of(config, net, positions)).unwrap_or_default(),
            has_teacher: !self.teachers.is_built_in(),
            has_static_labels: self.teachers.has_static_labels(),
            headroom: None,
            history: &self.history()?,
        };
        if evidence.has_teacher && evidence.need_of_teacher(config).is_none() {
            evidence.headroom = self.headroom(champion)?;
        }
        Ok(Curriculum::new(config, &evidence))
    }

    /// It is measured again whenever the champion or the teacher is another.
    fn headroom(&self, champion: &Champion) -> anyhow::Result<Option<Headroom>> {
        let last = self.cx.catalogue.generations_until(u32::MAX, 1)?.pop();
        let last = last.as_ref().map(Plan::of).transpose()?;
        let last = last.filter(|plan| self.teachers.is_same_as(&plan.teacher));
        let known = last.and_then(|plan| plan.curriculum.headroom);
        if let Some(known) = known.filter(|it| it.champion == champion.id) {
            return Ok(Some(known));
        }
        let limits = (self.cx.config.threads(), self.cx.config.gate.max_games);
        let headroom = Headroom::measure(self.teachers, champion, limits, self.cx.cancel)?;
        headroom.inspect(|it| self.cx.announce(Severity::Info, None, &it.to_string()));
        Ok(headroom)
    }

    /// The judged generations, newest first, back to the last promotion or change of teacher.
    fn history(&self) -> anyhow::Result<Vec<Attempt>> {
        let generations = self.cx.catalogue.generations()?;
        let judged =
            generations.iter().rev().filter_map(|it| Some((it, it.verdict.as_ref()?.kind)));
        let mut history = Vec::new();
        for (generation, verdict) in judged {
            let Plan { curriculum, teacher, size, .. } = Plan::of(generation)?;
            if size.games < FEWEST_TELLING_GAMES {
                continue;
            }
            if !self.teachers.is_same_as(&teacher) {
                break;
            }
            let time = Duration::from_secs_f64(self.learnt_for(Some(generation.number))?);
            let is_promoted = verdict == VerdictKind::Promoted;
            history.push(Attempt { curriculum, is_promoted, games: size.games, time });
            if is_promoted {
                break;
            }
        }
        Ok(history)
    }

    /// The seconds from now in which a candidate has to be trained, if it is to be gated and rated
    /// before the deadline.
    pub(super) fn time_for_learning(&self) -> anyhow::Result<Option<f64>> {
        let Some(deadline) = self.deadlines.next(&self.cx.config.schedule) else { return Ok(None) };
        let (gate, threads) = (&self.cx.config.gate, self.cx.config.threads().get() as f64);
        let test = longest_test(gate, Ledger::new(self.cx.catalogue), self.cx.cancel)?;
        let (left, test) = (deadline.left().as_secs_f64(), test.as_secs_f64() / threads);
        Ok(Some(time_before_test(left, test) / (1.0 + gate.check_share + gate.anchor_share)))
    }

    fn plan(&self, curriculum: Curriculum) -> anyhow::Result<Plan> {
        let (settings, threads) = (&self.cx.config.generation, self.cx.config.threads());
        let (size, costs) = match (settings.games, self.deadlines.next(&self.cx.config.schedule)) {
            (Some(games), None) => (Size::of(games, threads), None),
            (_, deadline) => {
                let costs = self
                    .last_costs(&curriculum)?
                    .map_or_else(|| self.trial_costs(&curriculum), Ok)?;
                let learnt_for = self.learnt_for(None)?;
                let sizing =
                    Sizing { costs, threads, learnt_for, available: self.time_for_learning()? };
                let is_first = deadline.is_none() || deadline != self.deadlines.met;
                if is_first || sizing.is_worthwhile(settings) {
                    (sizing.size(settings), Some(costs))
                } else {
                    // What is left of the time goes to a generation that the next night finishes.
                    (Sizing { available: None, ..sizing }.size(settings), None)
                }
            }
        };
        let reviews = self.cx.catalogue.reviews_until(u32::MAX, 1)?.pop().map_or(0, |it| it.id);
        let lines = focus::shares(&self.cx.catalogue.lines()?, self.cx.config.lines.selfplay_share);
        Ok(Plan { size, costs, teacher: self.teachers.info().clone(), reviews, lines, curriculum })
    }

    /// The last generation's costs, if it was made as the next will be.
    fn last_costs(&self, curriculum: &Curriculum) -> anyhow::Result<Option<Costs>> {
        let last = self.cx.catalogue.generations_until(u32::MAX, 1)?.pop();
        let number = last.as_ref().map_or(0, |last| last.number);
        let counts = self.cx.catalogue.generation_counts(number)?;
        let trained = last.filter(|last| last.candidate.is_some() && counts.games > 0);
        let plan = trained.as_ref().map(Plan::of).transpose()?;
        if !plan.is_some_and(|last| {
            last.curriculum.costs_as_much_as(curriculum) && self.teachers.is_same_as(&last.teacher)
        }) {
            return Ok(None);
        }
        let per_game =
            |stages| anyhow::Ok(self.thread_seconds(Some(number), stages)? / counts.games as f64);
        let (play, learn) = (&[Stage::SelfPlay], &[Stage::Relabel, Stage::Train]);
        Ok(Some(Costs { play: per_game(play)?, learn: per_game(learn)? }))
    }

    fn trial_costs(&self, curriculum: &Curriculum) -> anyhow::Result<Costs> {
        let champion = champion(self.cx.catalogue)?;
        let trial =
            || Trial::run(self.cx.config, curriculum, &champion, self.teachers, self.cx.cancel);
        let Trial { play, label, train, .. } = self.cx.workers.threads.install(trial)?;
        Ok(Costs { play, learn: label + train })
    }

    /// The seconds on the clock that a generation's candidate took to make, or all of them did.
    fn learnt_for(&self, generation: Option<u32>) -> anyhow::Result<f64> {
        let stages = [Stage::SelfPlay, Stage::Relabel, Stage::Train];
        Ok(self.thread_seconds(generation, &stages)? / self.cx.config.threads().get() as f64)
    }

    /// The time of the daemon's own threads. While a cluster works, they wait.
    fn thread_seconds(&self, generation: Option<u32>, stages: &[Stage]) -> anyhow::Result<f64> {
        let times = self.cx.catalogue.stage_times(generation)?.into_iter();
        let seconds = |time: StageTime| match self.cx.workers.cluster {
            Some(_) => time.wall_seconds * self.cx.config.threads().get() as f64,
            None => time.core_seconds,
        };
        Ok(times.filter(|time| stages.contains(&time.stage)).map(seconds).sum())
    }
}
