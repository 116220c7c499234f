//! Plays one unit with the default settings and prints what it cost and what it holds.
//!
//! `cargo run -p yonabe-selfplay --example unit_figures -- [NET]`

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use yonabe_engine::{Evaluator, Net};
use yonabe_selfplay::{Settings, Unit, play_unit};
use yonabe_stage::{Cancel, Seed, Silent};
use yonabe_storage::{EvaluatorId, NetId, Origin};

fn main() -> Result<(), Box<dyn Error>> {
    let (evaluator, id) = match std::env::args_os().nth(1).map(std::fs::read).transpose()? {
        Some(bytes) => (
            Evaluator::Net(Arc::new(Net::from_bytes(&bytes)?)),
            EvaluatorId::Net(NetId::of(&bytes)),
        ),
        None => (Evaluator::Handwritten, EvaluatorId::Handwritten),
    };
    let unit = Unit { settings: Settings::default(), games: 100, seed: Seed(1) };
    let started = Instant::now();
    let shard = play_unit(&unit, &evaluator, id, &Silent, &Cancel::default())?;
    println!("{} games in {:.1?}", unit.games, started.elapsed());

    let plies: usize = shard.games.iter().map(|game| game.moves.len()).sum();
    let played = shard.records.iter().filter(|record| record.origin == Origin::Played).count();
    println!("{plies} plies, {played} played positions, {} records", shard.records.len());

    let mut leads = Vec::new();
    for record in &shard.records {
        leads.push(evaluator.evaluate(&record.position.unpack()?).get().abs());
    }
    for threshold in [500, 1000, 2000, 3000] {
        let beyond = leads.iter().filter(|&&lead| lead >= threshold).count();
        println!("{}% of records evaluate beyond ±{threshold}", 100 * beyond / leads.len());
    }

    let mut endings = BTreeMap::new();
    for game in &shard.games {
        *endings.entry(game.ending.to_string()).or_insert(0) += 1;
    }
    for (ending, count) in endings {
        println!("{count:3} {ending}");
    }
    Ok(())
}
