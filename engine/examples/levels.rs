//! Plays each level against the one below, and level 1 against a player that only takes material.
//!
//! `cargo run -p yonabe-engine --example levels -- GAMES [LEVEL...]`

#[path = "../tests/engine/duel.rs"]
mod duel;

use duel::{Player, duel};
use yonabe_engine::Level;

fn main() -> Result<(), std::num::ParseIntError> {
    let mut arguments = std::env::args().skip(1);
    let games = arguments.next().map_or(Ok(600), |it| it.parse())?;
    let only: Vec<u8> = arguments.map(|it| it.parse()).collect::<Result<_, _>>()?;
    for level in (1..=Level::COUNT).filter(|it| only.is_empty() || only.contains(it)) {
        let [wins, draws, losses] = duel([level, level - 1].map(Player::new), games, games as u64);
        let mean = |win: f64, draw: f64| (win * wins as f64 + draw * draws as f64) / games as f64;
        let score = mean(1.0, 0.5);
        let margin = 1.96 * ((mean(1.0, 0.25) - score * score) / games as f64).sqrt();
        let elo = |score: f64| 400.0 * (score / (1.0 - score)).log10();
        let error = (elo(score + margin) - elo(score - margin)) / 2.0;
        println!("{level:2}: +{wins} ={draws} -{losses}, {:+.0} ± {error:.0} Elo", elo(score));
    }
    Ok(())
}
