//! From a candidate to a verdict, and from a champion to a rating.

use yonabe_gate::{Arena, Gate, Ledger, Terms};
use yonabe_stage::Progress;
use yonabe_storage::{
    Generation, Match, MatchId, Pairing, Rating, Result, Severity, Shard, Spent, Standing,
    VerdictKind,
};

use super::Daemon;

impl Daemon {
    pub(super) fn gate(&self, generation: &Generation) -> anyhow::Result<()> {
        let (number, meter) = (generation.number, self.meter(generation, None, "games"));
        let gate = self.gate_for(generation, &meter);
        let training = self.catalogue().training(number)?;
        let probes = gate.probe(training.and_then(|training| training.quantization_error))?;
        self.catalogue().record_probes(number, &probes.rows())?;
        self.catalogue().record_comparison(number, &probes.comparison)?;
        let verdict = gate.judge(&probes, gate.check_allowance()?)?;
        self.catalogue().finish_gate(number, &verdict)?;

        let severity = match verdict.kind {
            VerdictKind::Promoted => Severity::News,
            VerdictKind::Rejected | VerdictKind::Undecided => Severity::Info,
            VerdictKind::Vetoed | VerdictKind::Void => Severity::Warning,
        };
        self.announce(severity, Some(number), &format!("{}: {}", verdict.kind, verdict.reason));
        Ok(())
    }

    pub(super) fn rate(&self, generation: &Generation) -> anyhow::Result<()> {
        let meter = self.meter(generation, None, "games");
        let gate = self.gate_for(generation, &meter);
        let warnings = gate.play_anchors(gate.anchor_allowance()?);
        // The games that were played count even if the rest were not.
        let ratings = yonabe_gate::ratings(self.catalogue())?;
        self.catalogue().replace_ratings(&ratings)?;
        for warning in warnings? {
            self.announce(Severity::Warning, Some(generation.number), &warning);
        }
        let champion = self.catalogue().champion()?.to_string();
        if let Some(Rating { elo, elo_error, games, .. }) =
            ratings.iter().find(|it| it.player == champion)
        {
            tracing::info!(
                "generation {}: the champion is rated {elo:+.0} ± {elo_error:.0} in {games} games",
                generation.number
            );
        }
        Ok(())
    }

    pub(super) fn gate_for<'a>(
        &'a self,
        generation: &'a Generation,
        progress: &'a dyn Progress,
    ) -> Gate<'a> {
        Gate { settings: &self.config.gate, generation, arena: self.arena(progress) }
    }

    pub(super) fn arena<'a>(&'a self, progress: &'a dyn Progress) -> Arena<'a> {
        Arena {
            catalogue: self.catalogue(),
            ledger: self,
            seed: self.seed,
            threads: self.config.threads(),
            venue: self.remote.as_ref().map(|remote| remote as _),
            progress,
            cancel: &self.cancel,
        }
    }
}

impl Ledger for Daemon {
    fn begin_match(&self, pairing: &Pairing, terms: &Terms) -> Result<Match> {
        self.catalogue().begin_match(pairing, terms)
    }

    fn record_games(
        &self,
        id: MatchId,
        unit: u32,
        games: &Shard,
        standing: &Standing,
        spent: Spent,
    ) -> Result<()> {
        let games = self.store().put_shard(games)?;
        self.catalogue().record_match_unit(id, unit, &games, standing, spent).map(drop)
    }

    fn end_match(&self, id: MatchId, standing: &Standing, spent: Spent) -> Result<()> {
        self.catalogue().update_match(id, standing)?;
        let generation = self.catalogue().current_generation()?;
        generation.map_or(Ok(()), |generation| self.catalogue().add_time(generation.number, spent))
    }
}
