//! Measures how fast a teacher labels positions from random games.
//!
//! `cargo run -p yonabe-relabel --example rate -- RECORDS static|DEPTH [COMMAND]`

use std::error::Error;
use std::time::Instant;

use yonabe_engine::{Evaluator, Position};
use yonabe_relabel::{Champion, Settings, Teacher};
use yonabe_stage::{Cancel, Seed, Silent};
use yonabe_storage::{EvaluatorId, Origin, Record, Shard};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [count, labels, command @ ..] = &arguments[..] else {
        return Err("usage: rate RECORDS static|DEPTH [COMMAND]".into());
    };
    let depth = (labels != "static").then(|| labels.parse()).transpose()?;
    let command = command.first().cloned();
    let settings =
        Settings { command, static_labels: depth.is_none(), depth, ..Settings::default() };
    let champion = Champion { id: EvaluatorId::Handwritten, evaluator: Evaluator::Handwritten };
    let cancel = Cancel::default();
    let mut teacher = Teacher::start(&settings, &champion, &cancel)?;
    let shard =
        Shard { records: random_records().take(count.parse()?).collect(), ..Shard::default() };

    let start = Instant::now();
    let (_, summary) = teacher.label(&shard, &Silent, &cancel)?;
    let rate = summary.labels() as f64 / start.elapsed().as_secs_f64();
    println!("{:?}\n{summary:?}\n{rate:.0} labels a second", teacher.info());
    Ok(())
}

fn random_records() -> impl Iterator<Item = Record> {
    let mut rng = Seed(1).rng();
    let next = move |position: &Position| match rng.choice(position.legal_moves().iter()) {
        Some(&mv) if position.ply() < 100 => Some(position.after(mv)),
        _ => Some(Position::start()),
    };
    std::iter::successors(Some(Position::start()), next).map(|position| Record {
        position: position.pack().expect("a game keeps all forty pieces"),
        ply: position.ply(),
        game: 0,
        origin: Origin::Played,
        label: None,
    })
}
