//! One stage at a time, with no schedule and no second try.

use anyhow::ensure;
use yonabe_storage::{Generation, Spent, Stage};
use yonabe_train_hook::Checkpoint;

use super::Daemon;
use crate::schedule::Schedule;

/// The stages that can be done by hand.
#[derive(Clone, Copy)]
pub enum Step {
    SelfPlay,
    Relabel,
    Train { from_scratch: bool },
}

impl Daemon {
    /// Does `step` if the run has reached it, and says what comes next.
    pub fn by_hand(&mut self, step: Step) -> anyhow::Result<&'static str> {
        type Work = fn(&Daemon, &Generation) -> anyhow::Result<()>;
        let (stage, work): (_, Work) = match step {
            Step::SelfPlay => (Stage::SelfPlay, Self::self_play),
            Step::Relabel => (Stage::Relabel, Self::relabel),
            Step::Train { from_scratch: false } => (Stage::Train, Self::train_or_fail),
            Step::Train { from_scratch: true } => (Stage::Train, Self::train_afresh),
        };
        let due = self.catalogue().current_generation()?.map_or(Stage::SelfPlay, |it| it.stage);
        let command = if due > Stage::Train { "run".into() } else { due.to_string() };
        ensure!(due == stage, "the run's next stage is {due}, which `yonabe {command}` does");
        if stage != Stage::Train {
            self.introduce_teacher();
        }
        self.config.schedule = Schedule::default();
        self.begin_or_resume()?;
        self.stage(stage, work)?;
        Ok(match step {
            Step::SelfPlay => "the games are played; `yonabe relabel` comes next",
            Step::Relabel => "the positions are labelled; `yonabe train` comes next",
            Step::Train { .. } => "the candidate is trained; `yonabe run` gates it",
        })
    }

    fn train_afresh(&self, generation: &Generation) -> anyhow::Result<()> {
        ensure!(self.config.train.command.is_none(), "only the built-in trainer begins afresh");
        let blank = Checkpoint::random(self.config.train.shape, self.seed.derive("model", 0));
        let id = self.store().put_checkpoint(&blank.to_bytes())?;
        self.catalogue().record_checkpoint(generation.number, id, Spent::default())?;
        self.train_or_fail(generation)
    }
}
