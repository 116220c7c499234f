//! What a GUI says to our engine. Every position that is accepted gets a short search.

#![no_main]
#![allow(dead_code)]

#[path = "../../engine/src/usi/command.rs"]
mod command;
#[path = "../../engine/src/usi/go.rs"]
mod go;
#[path = "../../engine/src/usi/options.rs"]
mod options;

use std::cell::RefCell;
use std::time::Duration;

use command::Command;
use yonabe_engine::*;

thread_local! {
    static SEARCHER: RefCell<Searcher> = Searcher::new(Net::shipped().into(), 1).into();
}

fn search(game: &Game, limits: Limits) {
    let (limits, host) = (Limits { nodes: Some(Nodes(100)), ..limits }, Stopwatch::start(|| false));
    let report = SEARCHER.with_borrow_mut(|searcher| searcher.search(game, &limits, &host));
    match report.choice {
        Choice::Move(mv) => assert!(game.position().is_legal(mv)),
        Choice::Resign => assert!(game.position().legal_moves().is_empty()),
        Choice::Declare => assert!(game.position().can_declare()),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut game, mut options) = (Game::default(), options::Options::default());
    for line in String::from_utf8_lossy(bytes).lines() {
        match Command::parse(line) {
            Ok(Command::SetOption { name, value }) => drop(options.set(name, value)),
            Ok(Command::Go(text) | Command::PonderHit(text)) => {
                let mut go = go::Go::default();
                go.read(text);
                let limits = go.limits(Color::Black, Duration::from_millis(50));
                match options.level() {
                    Some(level) => drop(level.choose(&game, &limits, 1)),
                    None => search(&game, limits),
                }
            }
            Ok(Command::Position(text)) => {
                let Ok(parsed) = text.parse::<Game>() else { continue };
                let again: Game = parsed.to_string().parse().unwrap();
                assert_eq!(again.position().key(), parsed.position().key());
                game = parsed;
                search(&game, Limits::default());
            }
            _ => {}
        }
    }
});
