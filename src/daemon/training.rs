//! From labels to a candidate.

use std::time::Instant;

use indicatif::HumanCount;
use yonabe_storage::{Generation, NetId, Severity, Spent, Stage, Training, VerdictKind};
use yonabe_train_hook::{Checkpoint, Error, Hook, Job, Settings, Source, Trained, Window};

use super::Daemon;
use super::planning::Plan;

impl Daemon {
    /// A hook that fails costs this generation's candidate and no more: its labels stay fresh.
    pub(super) fn train(&self, generation: &Generation) -> anyhow::Result<()> {
        match self.train_or_fail(generation) {
            Err(error) if matches!(error.downcast_ref(), Some(Error::Hook(_))) => {
                self.announce(Severity::Error, Some(generation.number), &error.to_string());
                self.abandon_generation()
            }
            outcome => outcome,
        }
    }

    pub(super) fn train_or_fail(&self, generation: &Generation) -> anyhow::Result<()> {
        let (number, settings) = (generation.number, &Plan::of(generation)?.diet.train);
        let window = &self.window()?;
        let job = Job {
            settings,
            store: self.store(),
            window,
            seed: self.seed.derive("train", number.into()),
            progress: &self.meter(generation, Some(window.positions(settings)), "positions"),
            cancel: &self.cancel,
        };
        let mut clock =
            Clock { since: Instant::now(), threads: self.config.threads().get() as u32 };
        let (trained, parent) = self.workers.install(|| match &settings.command {
            Some(command) => self.delegate(&job, command, generation, &mut clock),
            None => self.train_here(&job, generation, &mut clock),
        })?;
        self.record(number, trained, parent, settings, clock.lap())
    }

    /// Goes on from the last candidate even if it was rejected, so that no learning is lost.
    fn train_here(
        &self,
        job: &Job,
        generation: &Generation,
        clock: &mut Clock,
    ) -> anyhow::Result<(Trained, Option<NetId>)> {
        let (start, parent) = match (self.catalogue().checkpoint()?, self.sound_net(generation)?) {
            (Some(id), _) => {
                let start = Checkpoint::from_bytes(&self.store().checkpoint(id)?)?;
                let parent = self.last_candidate()?.filter(|_| !start.is_blank());
                (start, parent)
            }
            (None, Some(id)) => (Checkpoint::from_net(&self.store().net(id)?), Some(id)),
            (None, None) => {
                (Checkpoint::random(job.settings.shape, self.seed.derive("model", 0)), None)
            }
        };
        let trained = job.train(start, |checkpoint| {
            let id = self.store().put_checkpoint(&checkpoint.to_bytes())?;
            self.catalogue().record_checkpoint(generation.number, id, clock.lap())
        })?;
        Ok((trained, parent))
    }

    fn delegate(
        &self,
        job: &Job,
        command: &str,
        generation: &Generation,
        clock: &mut Clock,
    ) -> anyhow::Result<(Trained, Option<NetId>)> {
        let parent = self.sound_net(generation)?;
        let start = parent.map(|id| self.store().net(id)).transpose()?;
        let (start, threads) = (start.as_ref(), self.config.threads().get());
        let (here, room) = (self.store().dir(), self.room()?);
        let trained =
            job.delegate(&Hook { command, here, start, room, threads }, &self.store().hook_dir());
        self.catalogue().add_time(generation.number, clock.lap())?;
        let trained = trained?;
        self.catalogue().forget_checkpoint()?;
        Ok((trained, parent))
    }

    fn record(
        &self,
        number: u32,
        trained: Trained,
        parent: Option<NetId>,
        settings: &Settings,
        spent: Spent,
    ) -> anyhow::Result<()> {
        let net = self.store().put_net(&trained.net.to_bytes())?;
        let times = self.catalogue().stage_times(Some(number))?;
        let before = times.iter().find(|time| time.stage == Stage::Train);
        let seconds = spent.wall.as_secs_f64() + before.map_or(0.0, |time| time.wall_seconds);
        let Trained { positions, loss_curve, holdout_loss, quantization_error, bands, .. } =
            trained;
        let training =
            Training { positions, seconds, loss_curve, holdout_loss, quantization_error, bands };
        self.catalogue().record_training(number, &net, parent, &training, spent)?;

        let loss = holdout_loss.map(|loss| format!("; holdout loss {loss:.5}")).unwrap_or_default();
        let (id, positions) = (net.id.short(), HumanCount(positions));
        tracing::info!(
            "generation {number}: trained {id} on {positions} positions in {seconds:.0} s{loss}"
        );
        if let Some(share) = trained.decided_shortfall {
            let (drawn, set) = (100.0 * share, 100.0 * settings.decided_share);
            let message = format!(
                "{drawn:.0}% of the positions trained on were decided, not {set:.0}%, since more \
                 would repeat the same few; selfplay.played_out_share sets their supply"
            );
            self.announce(Severity::Warning, Some(number), &message);
        }
        Ok(())
    }

    /// Labels are fresh until a candidate has come of them.
    fn window(&self) -> anyhow::Result<Window> {
        let trained =
            self.catalogue().generations()?.into_iter().rfind(|it| it.candidate.is_some());
        let (mut window, trained) = (Window::default(), trained.map(|it| it.number));
        for shard in self.catalogue().labelled_shards()? {
            let part =
                if shard.generation > trained { &mut window.fresh } else { &mut window.older };
            part.push(Source { id: shard.id, counts: shard.counts });
        }
        Ok(window)
    }

    fn last_candidate(&self) -> anyhow::Result<Option<NetId>> {
        let generations = self.catalogue().generations()?;
        let first = generations.first().and_then(|first| first.champion.net());
        Ok(generations.iter().rev().find_map(|generation| generation.candidate).or(first))
    }

    /// The last candidate if the gate found no fault with it, and otherwise the champion.
    fn sound_net(&self, generation: &Generation) -> anyhow::Result<Option<NetId>> {
        let last = self.catalogue().generations()?.into_iter().rfind(|it| it.candidate.is_some());
        let is_open =
            |it: &Generation| it.verdict.as_ref().is_some_and(|v| v.kind == VerdictKind::Undecided);
        let net = last.filter(is_open).and_then(|last| last.candidate);
        let entry = net.map(|id| self.catalogue().net(id)).transpose()?.flatten();
        Ok(entry.filter(|net| net.kept).map(|net| net.id).or(generation.champion.net()))
    }
}

/// Times work that keeps all the threads busy.
struct Clock {
    since: Instant,
    threads: u32,
}

impl Clock {
    fn lap(&mut self) -> Spent {
        let wall = std::mem::replace(&mut self.since, Instant::now()).elapsed();
        Spent { wall, core: wall * self.threads }
    }
}
