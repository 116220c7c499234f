//! Earning the place of a net from elsewhere.

use yonabe_records::NetId;
use yonabe_storage::{self as storage, Purpose};

use super::{Gate, GateError, Ledger};
use crate::{Conclusion, Rung, Standing, Terms};

/// Tight enough to see a modest lead, and quick to give up on a net that is well behind.
const TEST: Rung = Rung::LADDER[2];

/// Whether any champion of the run has passed a test against `rival`, or reached the test's cap
/// with a lead beyond its error bar.
pub fn has_beaten(ledger: Ledger, rival: NetId) -> storage::Result<bool> {
    let is_won = |storage::Standing { conclusion, elo, elo_error, .. }| match conclusion {
        Some(Conclusion::Accepted) => true,
        Some(Conclusion::AllPlayed) => elo > elo_error,
        _ => false,
    };
    Ok(challenges(ledger, rival)?.map(|entry| entry.standing).any(is_won))
}

fn challenges(
    ledger: Ledger,
    rival: NetId,
) -> storage::Result<impl Iterator<Item = storage::Match>> {
    let matches = ledger.matches_for(Purpose::Challenge)?.into_iter();
    Ok(matches.filter(move |entry| entry.pairing.second == rival.to_string()))
}

impl Gate<'_> {
    /// Tests the champion against `rival`, unless it has had its chance or none is needed.
    pub fn challenge(&self, rival: NetId) -> Result<Option<Standing>, GateError> {
        let players = [self.arena.ledger.champion()?, rival.into()];
        let names = players.map(|id| id.to_string());
        let has_tried = challenges(self.arena.ledger, rival)?
            .any(|entry| entry.pairing.first == names[0] && entry.standing.conclusion.is_some());
        if has_tried || players[0].net().is_none() || has_beaten(self.arena.ledger, rival)? {
            return Ok(None);
        }
        let games = TEST.max_games.min(self.settings.max_games.unwrap_or(u32::MAX));
        let sprt = Some(TEST.sprt);
        let terms = || Ok(Terms { sprt, ..self.test_terms(players, games)? });
        Ok(Some(self.play(Purpose::Challenge, names, None, terms)?.1))
    }
}
