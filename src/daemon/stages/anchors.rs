//! The champion is rated.

use yonabe_storage::{Generation, Rating, Severity};

use crate::daemon::context::Context;

pub fn run(cx: Context, generation: &Generation) -> anyhow::Result<()> {
    let meter = cx.meter(generation, None, "games");
    let gate = cx.gate(generation, &meter);
    let warnings = gate.play_anchors(gate.anchor_allowance()?);
    // The games that were played count even if the rest were not.
    let ratings = yonabe_gate::ratings(gate.arena.ledger)?;
    cx.catalogue.replace_ratings(&ratings)?;
    for warning in warnings? {
        cx.announce(Severity::Warning, Some(generation.number), &warning);
    }
    let champion = cx.catalogue.champion()?.to_string();
    if let Some(Rating { elo, elo_error, games, .. }) =
        ratings.iter().find(|it| it.player == champion)
    {
        tracing::info!("the champion is rated {elo:+.0} ± {elo_error:.0} in {games} games");
    }
    Ok(())
}
