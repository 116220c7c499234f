//! What the gate will cost, for planning a night.

use std::time::Duration;

use yonabe_stage::Cancel;
use yonabe_storage::Purpose;

use super::arena::{MIN_CHECK_PAIRS, usable_pairs};
use super::{GateError, Ledger, Settings, speed};
use crate::{LineRule, Rung};

/// Speeds are measured at their best, and a match also makes openings and stores games.
const OVERHEAD: f64 = 1.25;

/// The time, summed over threads, that the next test takes if it runs to its cap, with the
/// shortest check after it. The tests in lines count at their usual length, a third of their caps.
pub fn longest_test(
    settings: &Settings,
    ledger: Ledger,
    cancel: &Cancel,
) -> Result<Duration, GateError> {
    let champion = ledger.evaluator(ledger.champion()?)?;
    let rung = next_rung(settings, ledger)?;
    let lines = ledger.open_lines()?.len().min(LineRule::MAX_LINES) as u32;
    let LineRule { gain, parity } = LineRule::new(&rung, lines as usize);
    let usual = |test: Rung| (test.max_games / 3).min(settings.max_games.unwrap_or(u32::MAX));
    let games = rung.max_games + lines * usual(gain) + lines.min(1) * usual(parity);
    let pairs = f64::from(games) / 2.0;
    let per_node = speed::pair_time_per_node(&champion, cancel)?;
    let check = f64::from(MIN_CHECK_PAIRS) * settings.visitor_nodes as f64;
    Ok(per_node.mul_f64(OVERHEAD * (pairs * settings.nodes as f64 + check)))
}

pub(super) fn next_rung(settings: &Settings, ledger: Ledger) -> Result<Rung, GateError> {
    // A test under a lower cap than any rung's, as with `--quick`, is too short to move the run.
    let is_full = |cap: u64| cap >= Rung::LADDER[0].max_games.into();
    let mut gates = ledger.matches_for(Purpose::Gate)?;
    gates.retain(|gate| gate.settings["max_games"].as_u64().is_some_and(is_full));
    let seconds = ledger.core_seconds()?;
    let rung = Rung::after(gates.iter().filter_map(usable_pairs), Duration::from_secs_f64(seconds));
    Ok(Rung { max_games: rung.max_games.min(settings.max_games.unwrap_or(u32::MAX)), ..rung })
}
