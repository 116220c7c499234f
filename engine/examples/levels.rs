//! Plays each level against the one below, and level 1 against a player that only takes material.
//! It fails if two neighbours are not 100 to 300 Elo apart, or if level 1 wins its match.
//!
//! `cargo run --example levels -- [GAMES [LEVEL...]]`

#[path = "../tests/engine/duel.rs"]
mod duel;

use std::error::Error;
use std::ops::RangeInclusive;

use duel::{Player, duel};
use yonabe_engine::Level;

const GAMES: usize = 300;
const SPACING: RangeInclusive<f64> = 100.0..=300.0;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let games = arguments.next().map_or(Ok(GAMES), |it| it.parse())?;
    let only: Vec<u8> = arguments.map(|it| it.parse()).collect::<Result<_, _>>()?;
    let mut misplaced = Vec::new();
    for level in (1..=Level::COUNT).filter(|it| only.is_empty() || only.contains(it)) {
        let [wins, draws, losses] = duel([level, level - 1].map(Player::new), games, level.into());
        let mean = |win: f64, draw: f64| (win * wins as f64 + draw * draws as f64) / games as f64;
        let score = mean(1.0, 0.5);
        let margin = 1.96 * ((mean(1.0, 0.25) - score * score) / games as f64).sqrt();
        let error = (elo(score + margin) - elo(score - margin)) / 2.0;
        println!("{level:2}: +{wins} ={draws} -{losses}, {:+.0} ± {error:.0} Elo", elo(score));
        let is_in_place = if level == 1 { score < 0.5 } else { SPACING.contains(&elo(score)) };
        misplaced.extend((!is_in_place).then_some(level));
    }
    if !misplaced.is_empty() {
        return Err(format!("levels {misplaced:?} are out of place").into());
    }
    Ok(())
}

fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}
