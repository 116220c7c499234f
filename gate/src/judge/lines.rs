//! Matches from the held-out starts of a line: a second way to a promotion, and a champion's score.

use yonabe_records::EvaluatorId;
use yonabe_storage::{self as storage, Line, Pairing, Purpose, Verdict, VerdictKind};

use super::arena::usable_pairs;
use super::forecast::next_rung;
use super::speed::Handicap;
use super::{Gate, GateError, Ledger};
use crate::{Conclusion, LineRule, Pentanomial, Rung, Standing, Terms};

/// The pairs that a champion has played in a line against an earlier one, in games that had no say
/// in its promotion.
pub fn line_result(
    ledger: Ledger,
    line: &Line,
    champions: [EvaluatorId; 2],
) -> storage::Result<Pentanomial> {
    let names = champions.map(|id| id.to_string());
    let is_theirs = |entry: &&storage::Match| {
        let Pairing { purpose, first, second, .. } = &entry.pairing;
        *purpose == Purpose::LineScore && [first, second] == names.each_ref()
    };
    let matches = ledger.line_matches(line.id)?;
    let all = matches.iter().filter(is_theirs).filter_map(usable_pairs);
    Ok(Pentanomial(all.fold([0; 5], |sum, pairs| std::array::from_fn(|n| sum[n] + pairs.0[n]))))
}

impl Gate<'_> {
    /// Has the first of `champions` play `games` more against the second in `line`, unless that
    /// one's net is lost. A generation does so once, however often it is asked.
    pub fn play_line(
        &self,
        line: &Line,
        champions: [EvaluatorId; 2],
        games: u32,
    ) -> Result<(), GateError> {
        if self.arena.ledger.can_load(champions[1])? {
            let terms = || {
                self.own_terms(champions, self.settings.nodes, Handicap::Native, self.capped(games))
            };
            self.play_in(line, Purpose::LineScore, champions, terms)?;
        }
        Ok(())
    }

    /// What becomes of a candidate whose `general` test has ended in `verdict`, short of a promotion.
    pub(super) fn test_lines(
        &self,
        players: [EvaluatorId; 2],
        verdict: Verdict,
        general: &Standing,
    ) -> Result<Verdict, GateError> {
        let lines = self.lines_to_test()?;
        let rung =
            self.begun_rung()?.map_or_else(|| next_rung(self.settings, self.arena.ledger), Ok)?;
        let rule = LineRule::new(&rung, lines.len());
        let terms = |Rung { sprt, max_games }| {
            let terms = self.test_terms(players, self.capped(max_games))?;
            Ok(Terms { sprt: Some(sprt), ..terms })
        };
        let Verdict { kind, mut reason } = verdict;
        for line in &lines {
            let standing = self.play_in(line, Purpose::Line, players, || terms(rule.gain))?;
            if standing.conclusion != Some(Conclusion::Accepted) {
                reason += &format!("; it proved no gain in {} ({standing})", line.title());
                continue;
            }
            reason += &format!("; it is better in {} ({standing})", line.title());
            if general.pairs.is_clear_loss() {
                return Ok(Verdict { kind, reason: reason + ", but clearly worse in general" });
            }
            let names = players.map(|id| id.to_string());
            let (_, parity) = self.play(Purpose::Parity, names, None, || terms(rule.parity))?;
            let (kind, outcome) = match parity.conclusion {
                Some(Conclusion::Accepted) => (VerdictKind::Promoted, "and no worse"),
                _ => (kind, "but did not prove to be no worse"),
            };
            return Ok(Verdict {
                kind,
                reason: format!("{reason}, {outcome} in general ({parity})"),
            });
        }
        Ok(Verdict { kind, reason })
    }

    /// The open lines, the named ones first. If there are too many, those take turns.
    fn lines_to_test(&self) -> Result<Vec<Line>, GateError> {
        let mut lines = self.arena.ledger.open_lines()?;
        let turn = self.generation.number as usize * LineRule::MAX_LINES % lines.len().max(1);
        lines.rotate_left(turn);
        lines.sort_by_key(|line| line.name.is_none());
        lines.truncate(LineRule::MAX_LINES);
        Ok(lines)
    }

    /// The rung of this generation's general test, whose result may have moved the run since.
    fn begun_rung(&self) -> Result<Option<Rung>, GateError> {
        let matches = self.arena.ledger.matches(self.generation.number)?;
        let test = matches.iter().find(|it| it.pairing.purpose == Purpose::Gate);
        let gain = test.and_then(|it| it.settings["sprt"]["elo1"].as_f64());
        Ok(Rung::LADDER.into_iter().find(|rung| Some(rung.sprt.elo1) == gain))
    }

    fn play_in(
        &self,
        line: &Line,
        purpose: Purpose,
        players: [EvaluatorId; 2],
        terms: impl FnOnce() -> Result<Terms, GateError>,
    ) -> Result<Standing, GateError> {
        let [first, second] = players.map(|id| id.to_string());
        let generation = Some(self.generation.number);
        let pairing = Pairing { generation, purpose, first, second, line: Some(line.id) };
        let terms = || Ok(terms()?.in_line(&line.moves));
        Ok(self.arena.play(&pairing, None, terms)?.1)
    }

    fn capped(&self, games: u32) -> u32 {
        games.min(self.settings.max_games.unwrap_or(u32::MAX))
    }
}
