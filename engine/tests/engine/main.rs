//! The engine, through its public face.

mod book;
mod duel;
mod levels;
mod nets;
mod rules;
mod search;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The text of a file in the shared test data.
fn shared(name: &str) -> String {
    String::from_utf8(shared_bytes(name)).unwrap()
}

fn shared_bytes(name: &str) -> Vec<u8> {
    let path = format!("{}/../../shared/data/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}
