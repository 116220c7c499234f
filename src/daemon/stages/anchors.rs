//! The champion is rated, and its night's gain is measured.

use yonabe_gate::{Elo, Ledger, direct_result};
use yonabe_storage::{Generation, Purpose, Rating, Severity, Subject};

use crate::daemon::context::Context;

pub fn run(cx: Context, generation: &Generation) -> anyhow::Result<()> {
    let meter = cx.meter(generation, None, "games");
    let gate = cx.gate(generation, &meter);
    let warnings =
        gate.play_ladder(gate.anchor_allowance()?).and_then(|left| gate.play_anchors(left));
    // The games that were played count even if the rest were not.
    let ratings = yonabe_gate::ratings(gate.arena.ledger)?;
    cx.catalogue.replace_ratings(&ratings)?;
    record_gain(cx, gate.arena.ledger)?;
    report_failures(cx, generation.number, &warnings?)?;
    let champion = cx.catalogue.champion()?.to_string();
    if let Some(Rating { elo, elo_error, games, .. }) =
        ratings.iter().find(|it| it.player == champion && it.games > 0)
    {
        tracing::info!("the champion is rated {elo:+.0} ± {elo_error:.0} in {games} games");
    }
    Ok(())
}

fn record_gain(cx: Context, ledger: Ledger) -> anyhow::Result<()> {
    if let Some(night) = cx.catalogue.champions_night()?
        && let Some((Elo { value, error }, games)) =
            direct_result(ledger, [night.last_champion, night.first_champion])?
    {
        cx.catalogue.record_gain(&night, value, error, games)?;
    }
    Ok(())
}

/// An anchor's problem is open from a match with a warning until one without.
fn report_failures(cx: Context, generation: u32, warnings: &[String]) -> anyhow::Result<()> {
    warnings.iter().for_each(|it| cx.announce(Severity::Warning, Some(generation), it));
    let matches = cx.catalogue.matches(generation)?.into_iter().map(|it| it.pairing);
    for name in matches.filter(|it| it.purpose == Purpose::Anchor).map(|it| it.second) {
        let cause = warnings.iter().find(|it| it.contains(&format!("the anchor {name} ")));
        cx.journal().set_problem(Subject::Anchor, &name, cause.map(String::as_str));
    }
    Ok(())
}
