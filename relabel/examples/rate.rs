//! Measures how fast a teacher on every core labels positions from random games: through yonabe,
//! and for static labels also when each reads a prepared file. Linux only.
//!
//! `cargo run --release -p yonabe-relabel --example rate -- RECORDS static|DEPTH PROGRAM [NET]`
//!
//! With a net, that then teaches in this process, for comparison.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Instant;

use yonabe_engine::{Evaluator, Position};
use yonabe_records::{EvaluatorId, Origin, Record, Shard};
use yonabe_relabel::{Champion, Pool, Settings};
use yonabe_stage::{Cancel, Seed, Silent};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [count, labels, program, nets @ ..] = &arguments[..] else {
        return Err("usage: rate RECORDS static|DEPTH PROGRAM [NET]".into());
    };
    let depth = (labels != "static").then(|| labels.parse()).transpose()?;
    let command = Some(program.clone());
    let settings =
        Settings { command, static_labels: depth.is_none(), depth, ..Settings::default() };
    let champion = Champion { id: EvaluatorId::Handwritten, evaluator: Evaluator::Handwritten };
    let (cancel, cores) = (Cancel::default(), thread::available_parallelism()?.get());
    let shard =
        Shard { records: random_records().take(count.parse()?).collect(), ..Shard::default() };
    let rate = |seconds: f64| (cores * shard.records.len()) as f64 / seconds;

    let before = processor_seconds()?;
    let mut pool = Pool::start(&settings, &champion, &cancel)?;
    pool.allow_doubling(true);
    let seconds = time_on(cores, || drop(pool.label(&shard, &Silent, &cancel).expect("labels")));
    drop(pool);
    let [ours, theirs] = [0, 1].map(|n| processor_seconds().map(|now| now[n] - before[n]));
    let share = |used: f64| 100.0 * used / seconds / cores as f64;
    let (ours, theirs) = (share(ours?), share(theirs?));
    println!(
        "{:.0} a second; of the cores, teachers had {theirs:.0}% and yonabe {ours:.0}%",
        rate(seconds)
    );

    for net in nets {
        let pool = Pool::start(
            &Settings { command: Some(net.clone()), ..settings.clone() },
            &champion,
            &cancel,
        )?;
        let own = time_on(cores, || drop(pool.label(&shard, &Silent, &cancel).expect("labels")));
        println!("{:.0} a second from the net itself, which is {:.2}×", rate(own), seconds / own);
    }
    if depth.is_none() {
        let piped = time_piping(program.as_ref(), &shard, cores)?;
        println!(
            "{:.0} a second from a prepared file; yonabe has {:.2}×",
            rate(piped),
            piped / seconds
        );
    }
    Ok(())
}

fn time_piping(program: &Path, shard: &Shard, cores: usize) -> Result<f64> {
    let mut text = String::from("usi\n");
    for option in ["Threads value 1", "USI_Hash value 16", "BookFile value no_book"] {
        text += &format!("setoption name {option}\n");
    }
    text += "isready\n";
    for record in &shard.records {
        text += &format!("position sfen {}\ne\n", record.position.unpack()?);
    }
    let mut input = tempfile::NamedTempFile::new()?;
    writeln!(input, "{text}quit")?;
    let (program, input) = (fs::canonicalize(program)?, input.path());
    Ok(time_on(cores, || {
        let mut command = Command::new(&program);
        command.current_dir(program.parent().expect("a file is in a folder"));
        command.stdin(File::open(input).expect("it has just been written"));
        command.stdout(tempfile::tempfile().expect("room for the answers"));
        command.status().expect("it has just run");
    }))
}

fn time_on(cores: usize, work: impl Fn() + Sync) -> f64 {
    let started = Instant::now();
    thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(&work))));
    started.elapsed().as_secs_f64()
}

/// Those of this process, and those of its children that have ended.
fn processor_seconds() -> Result<[f64; 2]> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let ticks: Vec<f64> = stat.split(' ').skip(13).take(4).flat_map(str::parse).collect();
    Ok([(ticks[0] + ticks[1]) / 100.0, (ticks[2] + ticks[3]) / 100.0])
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
