//! From a candidate to a verdict: probes, the test, the tests in lines, the longer check.

use std::time::Duration;

use yonabe_engine::Nodes;
use yonabe_records::EvaluatorId;
use yonabe_storage::{Purpose, Verdict, VerdictKind};

use super::forecast::next_rung;
use super::speed::Handicap;
use super::{Gate, GateError};
use crate::{Conclusion, Holdout, Lessons, Probes, Rung, Terms};

/// The probes read back through the newest shards no further than this.
const MAX_RECORDS_READ: usize = 12_000_000;

/// A review leaves some five thousand positions, and the probes read those of the newest.
const MAX_LESSONS: usize = 200;
/// Each blunder takes a search as long as a visitor's, so only the newest are tried again.
const MAX_BLUNDERS_REPLAYED: usize = 100;

const MAX_CHECK_GAMES: u32 = 400;

impl Gate<'_> {
    /// Probes the candidate on the run's newest held-out labels. `quantization_error` is the
    /// trainer's mean absolute difference between the float net and the candidate.
    pub fn probe(&self, quantization_error: Option<f64>) -> Result<Probes, GateError> {
        let mut holdout = Holdout::default();
        let mut records_read = 0;
        for shard in self.arena.ledger.labels()? {
            self.arena.cancel.check()?;
            let (provenance, records) = shard?;
            holdout.add(&provenance, &records);
            records_read += records.len();
            if holdout.is_full() || records_read >= MAX_RECORDS_READ {
                break;
            }
        }
        let ledger = self.arena.ledger;
        let players = ledger.evaluators(self.players()?)?;
        let players = players.each_ref();
        let [candidate, champion] =
            players.map(|it| holdout.read(|position| it.evaluate(position)));
        let comparison = holdout.compare(|position| players[0].evaluate(position));

        let (records, blunders) =
            (ledger.lessons(MAX_LESSONS)?, ledger.blunders(MAX_BLUNDERS_REPLAYED)?);
        let nodes = Nodes(self.settings.visitor_nodes);
        let lessons = Lessons::read(players, &records, &blunders, nodes, self.arena.cancel)?;
        Ok(Probes { candidate, champion, quantization_error, comparison, lessons })
    }

    /// The time that the longer check has earned: its share of the generations since the last one.
    pub fn check_allowance(&self) -> Result<Duration, GateError> {
        let number = self.generation.number;
        let checks = self.arena.ledger.matches_for(Purpose::Check)?;
        let checked = checks.iter().filter_map(|check| check.pairing.generation);
        let last = checked.filter(|&generation| generation < number).max().unwrap_or(0);
        let seconds: f64 =
            (last + 1..=number).map(|n| self.arena.ledger.seconds_in(n)).sum::<Result<_, _>>()?;
        Ok(Duration::from_secs_f64(seconds * self.settings.check_share))
    }

    /// Promotes the candidate if no probe vetoes it, it passes the test at fixed nodes or else the
    /// [`LineRule`](crate::LineRule), and it does not clearly lose a longer check, of six pairs and
    /// as many more as `check_allowance` holds.
    pub fn judge(&self, probes: &Probes, check_allowance: Duration) -> Result<Verdict, GateError> {
        if let Some(collapse) = probes.collapse() {
            return Ok(Verdict { kind: VerdictKind::Vetoed, reason: collapse });
        }
        let mut verdict = self.test()?;
        if verdict.kind == VerdictKind::Promoted {
            let check = self.check(check_allowance)?;
            verdict = Verdict {
                kind: check.kind,
                reason: format!("{}; {}", verdict.reason, check.reason),
            };
        }
        verdict.reason.extend(probes.shortfall().map(|shortfall| format!("; {shortfall}")));
        Ok(verdict)
    }

    fn test(&self) -> Result<Verdict, GateError> {
        let players = self.players()?;
        if players[0] == players[1] {
            let reason = "it is the champion's own net, so training changed nothing".into();
            return Ok(Verdict { kind: VerdictKind::Rejected, reason });
        }
        let (terms, standing) =
            self.play(Purpose::Gate, players.map(|id| id.to_string()), None, || {
                let Rung { sprt, max_games } = next_rung(self.settings, self.arena.ledger)?;
                Ok(Terms { sprt: Some(sprt), ..self.test_terms(players, max_games)? })
            })?;
        let (kind, outcome) = match standing.conclusion {
            Some(Conclusion::Accepted) => (VerdictKind::Promoted, "it passed"),
            Some(Conclusion::Rejected) => (VerdictKind::Rejected, "it failed"),
            Some(Conclusion::Void) => (VerdictKind::Void, "faults voided"),
            _ => (VerdictKind::Undecided, "the game cap cut short"),
        };
        let gain = terms.sprt.map_or(0.0, |sprt| sprt.elo1);
        let reason = format!("{outcome} the test for a gain of {gain} Elo ({standing})");
        match kind {
            VerdictKind::Promoted | VerdictKind::Void => Ok(Verdict { kind, reason }),
            _ => self.test_lines(players, Verdict { kind, reason }, &standing),
        }
    }

    fn check(&self, allowance: Duration) -> Result<Verdict, GateError> {
        let (players, nodes) = (self.players()?, self.settings.visitor_nodes);
        let names = players.map(|id| id.to_string());
        let terms = || self.own_terms(players, nodes, Handicap::Browser, MAX_CHECK_GAMES);
        let (terms, standing) = self.play(Purpose::Check, names, Some(allowance), terms)?;
        let (kind, outcome) = if standing.is_void() {
            (VerdictKind::Void, "but faults voided")
        } else if standing.pairs.is_clear_loss() {
            (VerdictKind::Vetoed, "but it clearly lost")
        } else {
            (VerdictKind::Promoted, "no loss was shown by")
        };
        let reason =
            format!("{outcome} the longer check at {} ({standing})", terms.sides[0].control);
        Ok(Verdict { kind, reason })
    }

    /// The candidate and the champion.
    fn players(&self) -> Result<[EvaluatorId; 2], GateError> {
        match self.generation.candidate.map(EvaluatorId::from) {
            Some(id) if self.arena.ledger.can_load(id)? => Ok([id, self.generation.champion]),
            _ => Err(GateError::NoCandidate(self.generation.number)),
        }
    }
}
