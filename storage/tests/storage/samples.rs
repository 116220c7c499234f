//! Seeded runs.

use std::time::Duration;

use tempfile::TempDir;
use yonabe_engine::{Net, Shape};
use yonabe_records::{CheckpointId, NetId};
use yonabe_stage::Seed;
use yonabe_storage::*;

pub use crate::shards::{game, shard};

pub const SPENT: Spent = Spent { wall: Duration::from_secs(1), core: Duration::from_secs(2) };

/// A run from the hand-written evaluation, at the start of its first generation.
pub fn run() -> (TempDir, Run) {
    let dir = TempDir::with_prefix("夜 なべ").unwrap();
    let run = Run::open(dir.path()).unwrap();
    run.catalogue().begin_run(Seed(u64::MAX), None).unwrap();
    run.catalogue().begin_generation(&()).unwrap();
    (dir, run)
}

pub fn put_positions(run: &Run, seed: u64) -> StoredShard {
    let mut shard = shard(seed, 3, 20);
    shard.provenance.teacher = None;
    shard.records.iter_mut().for_each(|record| record.label = None);
    run.store().put_shard(&shard).unwrap()
}

pub fn put_labels(run: &Run, seed: u64) -> StoredShard {
    run.store().put_shard(&shard(seed, 3, 20)).unwrap()
}

pub fn put_net(run: &Run, seed: u64) -> StoredNet {
    run.store().put_net(&Net::random(Shape::KP256, seed).to_bytes()).unwrap()
}

/// Takes a generation to the gate, with a candidate and a checkpoint of its own.
pub fn train(run: &Run, generation: u32) -> (NetId, CheckpointId) {
    let net = put_net(run, generation.into());
    let checkpoint = run.store().put_checkpoint(&generation.to_le_bytes()).unwrap();
    let training = Training::default();
    let parent = run.catalogue().champion().unwrap().net();
    run.catalogue().enter_stage(generation, Stage::Train).unwrap();
    run.catalogue().record_checkpoint(generation, checkpoint, Spent::default()).unwrap();
    run.catalogue()
        .record_training(generation, &net, parent, &training, SPENT, Stage::Gate)
        .unwrap();
    (net.id, checkpoint)
}
