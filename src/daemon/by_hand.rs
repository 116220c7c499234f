//! One stage at a time, with no schedule and no second try.

use anyhow::{bail, ensure};
use yonabe_storage::Stage;

use super::Daemon;

impl Daemon {
    /// Does `stage` if the run has reached it, and says what comes next.
    pub fn by_hand(&mut self, stage: Stage) -> anyhow::Result<&'static str> {
        let due = self.catalogue().current_generation()?.map_or(Stage::SelfPlay, |it| it.stage);
        let command = if due > Stage::Train { "run".into() } else { due.to_string() };
        ensure!(due == stage, "the run's next stage is {due}, which `yonabe {command}` does");
        if stage != Stage::Train {
            self.introduce_teacher();
        }
        self.begin_or_resume()?;
        Ok(match stage {
            Stage::SelfPlay => {
                self.stage(stage, Self::self_play, Stage::Relabel)?;
                "the games are played; `yonabe relabel` comes next"
            }
            Stage::Relabel => {
                self.stage(stage, Self::relabel, Stage::Train)?;
                "the positions are labelled; `yonabe train` comes next"
            }
            Stage::Train => {
                self.stage(stage, Self::train_or_fail, Stage::Gate)?;
                "the candidate is trained; `yonabe run` gates it"
            }
            _ => bail!("only `yonabe run` does {stage}"),
        })
    }
}
