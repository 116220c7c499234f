//! A few seconds of each stage, to find what a game costs on this machine with this teacher.

use std::time::{Duration, Instant};

use yonabe_records::{Counts, Shard};
use yonabe_relabel::{Champion, Pool, Settings};
use yonabe_selfplay::{Unit, play_unit};
use yonabe_stage::{Cancel, Seed, Silent};
use yonabe_train_hook::{Checkpoint, Device};

use crate::config::Config;
use crate::daemon::curriculum::Curriculum;
use crate::daemon::growth::first_shape;

const SEED: Seed = Seed(1);
const MOST_GAMES: usize = 16;
const LONG_ENOUGH: Duration = Duration::from_millis(500);
/// What a label adds to a stored position.
const LABEL_BYTES: f64 = 2.0;

/// What one game costs, in seconds summed over the threads, and what it gives.
pub struct Trial {
    pub play: f64,
    pub label: f64,
    pub train: f64,
    pub labels: f64,
    pub bytes: f64,
}

impl Trial {
    /// Trains on the current rayon pool, and stores nothing.
    pub fn run(
        config: &Config,
        curriculum: &Curriculum,
        champion: &Champion,
        teachers: &Pool,
        cancel: &Cancel,
    ) -> anyhow::Result<Self> {
        let Curriculum { selfplay, train, .. } = curriculum;
        let anchors = curriculum
            .is_of_own_games()
            .then(|| Pool::start(&Settings::anchor(), champion, cancel));
        let anchors = anchors.transpose()?;
        let teachers = anchors.as_ref().unwrap_or(teachers);
        let (shard, play) =
            time_each(MOST_GAMES, |games| sample(selfplay, games, champion, cancel))?;
        let (games, records) = (shard.games.len() as f64, shard.records.len());

        let label_some = |count: usize| {
            let spread = (0..count).filter_map(|n| shard.records.get(n * records / count));
            let some = Shard { records: spread.copied().collect(), ..shard.clone() };
            Ok(teachers.label(&some, &Silent, cancel)?)
        };
        let timed = label_some(1).and_then(|_started| time_each(records, label_some));
        teachers.rest();
        let ((labelled, summary), label) = timed?;
        let positions = records as f64 / games;
        let per_game = positions / (summary.labels() + summary.dropped()) as f64;
        let labels = per_game * summary.labels() as f64;
        let of_labels = Counts { plies: 0, ..Counts::of(&labelled) };
        let of_games = Counts::of(&shard);
        let samples = per_game * train.positions(&of_labels) as f64
            + train.positions(&of_games) as f64 / games;

        let start = first_weights(config, champion);
        let speed = Device::choose(train, &start, cancel)?.speed(train, &start)?;
        Ok(Self {
            play,
            label: label * positions * (config.threads().get() / config.teachers()) as f64,
            train: samples / speed * rayon::current_num_threads() as f64,
            labels,
            bytes: shard.encode().len() as f64 / games + LABEL_BYTES * labels,
        })
    }
}

/// Weights of the shape that the run would train.
pub fn first_weights(config: &Config, champion: &Champion) -> Checkpoint {
    match champion.evaluator.net() {
        Some(net) => Checkpoint::from_net(net, 0, true),
        None => Checkpoint::random(first_shape(config), SEED),
    }
}

/// Some games of self-play, and their positions.
pub fn sample(
    settings: &yonabe_selfplay::Settings,
    games: usize,
    champion: &Champion,
    cancel: &Cancel,
) -> anyhow::Result<Shard> {
    let unit = Unit::new(settings.clone(), games as u32, SEED);
    Ok(play_unit(&unit, &champion.evaluator, champion.id, &Silent, cancel)?)
}

/// Does ever more of some work, up to `most`, until that takes long enough to time. Gives the last
/// result, and the seconds that one piece of it took.
fn time_each<T>(
    most: usize,
    work: impl Fn(usize) -> anyhow::Result<T>,
) -> anyhow::Result<(T, f64)> {
    let mut count = 1;
    loop {
        let started = Instant::now();
        let result = work(count)?;
        if count >= most || started.elapsed() >= LONG_ENOUGH {
            return Ok((result, started.elapsed().as_secs_f64() / count as f64));
        }
        count = most.min(4 * count);
    }
}
