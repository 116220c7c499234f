//! Measures how well nets win won positions, and how long they last in lost ones.
//!
//! The positions are from the opponent's own games, and each net plays both sides of each against it.
//!
//! `cargo run --release --example conversion -- OPPONENT NET...`

use std::error::Error;

use yonabe_engine::{Evaluator, Game, Net, Nodes, Position};
use yonabe_records::GameRecord;
use yonabe_selfplay::{Control, DECIDED_LEAD, OpeningUse, Openings, OwnPlayer, Rules, play};
use yonabe_stage::{Cancel, Seed};

const POSITIONS: usize = 2_000;
const CONTROL: Control = Control::Nodes(Nodes(500));

const MEASURES: [&str; 4] =
    ["% won from ahead", "plies from ahead", "% not lost from behind", "plies from behind"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let files: Vec<_> = std::env::args().skip(1).collect();
    let load = |file: &String| Ok(Net::load(file.as_ref())?.into());
    let nets: Vec<Evaluator> = files.iter().map(load).collect::<Result<_>>()?;
    let (opponent, nets) = nets.split_first().ok_or("give an OPPONENT, and then the NETs")?;

    let (positions, mut first) = (won_positions(opponent)?, None);
    for (net, file) in nets.iter().zip(&files[1..]) {
        let rows = positions.iter().map(|position| measure(position, net, opponent));
        let rows: Vec<_> = rows.collect::<Result<_>>()?;
        let first = first.get_or_insert_with(|| rows.clone());
        println!("{file}");
        for (n, name) in MEASURES.iter().enumerate() {
            let (mean, _) = mean_and_error(rows.iter().map(|row| row[n]));
            let (lead, error) = mean_and_error(rows.iter().zip(&*first).map(|(a, b)| a[n] - b[n]));
            println!("  {name:24} {mean:5.1}, {lead:+.1} ± {error:.1} on the first net");
        }
    }
    Ok(())
}

/// From each game, the first position whose mover has a decided lead, unless it sees a mate.
fn won_positions(net: &Evaluator) -> Result<Vec<Position>> {
    let (mut openings, mut positions) =
        (Openings::new(net.clone(), OpeningUse::Match, Seed(1)), Vec::new());
    while positions.len() < POSITIONS {
        let record = game(&openings.make(&Cancel::default())?, [net, net])?;
        let mut scored = record.replay().filter_map(|(at, played)| Some((at, played.score?)));
        let won = scored.find(|(_, score)| score.get() >= DECIDED_LEAD);
        positions.extend(won.filter(|(_, score)| !score.is_mate()).map(|(position, _)| position));
    }
    Ok(positions)
}

/// The [`MEASURES`] of `net`, in a position that its mover should win.
fn measure(position: &Position, net: &Evaluator, opponent: &Evaluator) -> Result<[f64; 4]> {
    let leader = position.side_to_move();
    let outcome = |ahead, behind| -> Result<_> {
        let mut sides = [behind; 2];
        sides[leader.index()] = ahead;
        let record = game(&Game::new(*position), sides)?;
        let won = if record.ending.winner() == Some(leader) { 100.0 } else { 0.0 };
        Ok((won, record.moves.len() as f64))
    };
    let ((won, taken), (lost, lasted)) = (outcome(net, opponent)?, outcome(opponent, net)?);
    Ok([won, taken, 100.0 - lost, lasted])
}

fn game(start: &Game, nets: [&Evaluator; 2]) -> Result<GameRecord> {
    let [mut black, mut white] = nets.map(|net| OwnPlayer::new(net.clone(), 1));
    Ok(play(start, [&mut black, &mut white], &Rules::new(CONTROL), &Cancel::default())?)
}

/// The error is half of the 95% interval.
fn mean_and_error(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count;
    let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, 1.96 * (variance / count).sqrt())
}
