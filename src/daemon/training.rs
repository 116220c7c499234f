//! From labels to a candidate.

use std::time::Instant;

use indicatif::HumanCount;
use yonabe_storage::{Generation, NetId, Severity, Spent, Training};
use yonabe_train_hook::{Model, Settings, Source, Window};

use super::planning::Recipe;
use super::{Daemon, meter};

impl Daemon {
    pub(super) fn train(&self, generation: &Generation) -> anyhow::Result<()> {
        let (number, started) = (generation.number, Instant::now());
        let settings = Recipe::of(generation)?.diet.train;
        let window = self.window(number)?;
        let (model, parent) = self.latest_model(generation, &settings)?;

        let seed = self.seed.derive("train", number.into());
        let meter = meter(generation, Some(window.positions(&settings)), "positions");
        let trained = self.workers.install(|| {
            yonabe_train_hook::train(
                &settings,
                model,
                self.store(),
                &window,
                seed,
                &meter,
                &self.cancel,
            )
        })?;

        let wall = started.elapsed();
        let net = self.store().put_net(&trained.net.to_bytes())?;
        let training = Training {
            positions: trained.positions,
            seconds: wall.as_secs_f64(),
            loss_curve: trained.loss_curve,
            holdout_loss: trained.holdout_loss,
            quantization_error: trained.quantization_error,
            bands: trained.bands,
            checkpoint: Some(self.store().put_checkpoint(&trained.model.to_checkpoint())?),
        };
        let spent = Spent { wall, core: wall * self.config.threads().get() as u32 };
        self.catalogue().record_training(number, &net, parent, &training, spent)?;

        let loss = training.holdout_loss.map(|loss| format!("; holdout loss {loss:.5}"));
        let (positions, loss) = (HumanCount(training.positions), loss.unwrap_or_default());
        tracing::info!(
            "generation {number}: trained {} on {positions} positions in {wall:.0?}{loss}",
            net.id.short()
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

    fn window(&self, number: u32) -> anyhow::Result<Window> {
        let mut window = Window::default();
        for shard in self.catalogue().labelled_shards()? {
            let part = if shard.generation == Some(number) {
                &mut window.fresh
            } else {
                &mut window.older
            };
            part.push(Source { id: shard.id, labels: shard.counts.labels() });
        }
        Ok(window)
    }

    /// What training goes on from, and the net that was made of it. That is the last candidate
    /// even if it was rejected, so no generation's learning is lost.
    fn latest_model(
        &self,
        generation: &Generation,
        settings: &Settings,
    ) -> anyhow::Result<(Model, Option<NetId>)> {
        let last = self.catalogue().nets()?.pop().filter(|net| net.kept).map(|net| net.id);
        if let Some(id) = self.catalogue().checkpoint()? {
            return Ok((Model::from_checkpoint(&self.store().checkpoint(id)?)?, last));
        }
        Ok(match last.or(generation.champion.net()) {
            Some(id) => (Model::from_net(&self.store().net(id)?), Some(id)),
            None => (Model::random(settings.shape, self.seed.derive("model", 0)), None),
        })
    }
}
