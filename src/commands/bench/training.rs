//! `yonabe bench --train`.

use indicatif::HumanCount;
use serde::Serialize;
use yonabe_engine::Net;
use yonabe_stage::{Cancel, Seed, Silent};
use yonabe_train_hook::{Checkpoint, Device, DeviceChoice, Job, Settings, Window};

use crate::output::console::say;
use crate::own_scores::OwnScores;

/// One shard's worth, which stands for each of so many.
const GAMES: u32 = 20;
const SHARDS: usize = 24;

#[derive(Serialize)]
struct Speed {
    name: String,
    positions_per_second: u64,
}

pub(super) fn run(net: Net, json: bool) -> anyhow::Result<()> {
    let (start, cancel) = (Checkpoint::from_net(&net, 0, true), &Cancel::default());
    let mut speeds = Vec::new();
    let mut add = |name, speed| speeds.push(Speed { name, positions_per_second: speed as u64 });
    for device in [DeviceChoice::Cpu, DeviceChoice::Gpu] {
        let settings = &Settings { device, ..Settings::default() };
        let device = Device::choose(settings, &start, cancel)?;
        let speed = device.speed(settings, &start)?;
        match device.failure() {
            Some(failure) => tracing::warn!("{failure}"),
            None => add(format!("Training {} on {}", net.shape(), device.name()), speed),
        }
    }

    let data = OwnScores::make(net, GAMES)?;
    let job = Job {
        settings: &Settings::default(),
        read: &|id| data.read(id),
        window: &Window { fresh: data.window.fresh.repeat(SHARDS), older: Vec::new() },
        seed: Seed(1),
        progress: &Silent,
        cancel,
    };
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    add("Loading, on one core".into(), one_core.install(|| job.loader_speed(start.shape()))?);

    if json {
        say!("{}", serde_json::json!(speeds));
        return Ok(());
    }
    for Speed { name, positions_per_second } in speeds {
        say!("{name}: {} positions a second", HumanCount(positions_per_second));
    }
    Ok(())
}
