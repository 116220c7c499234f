//! Whole trainings, with the hand-written evaluation as teacher.

mod gpu;
#[cfg(unix)]
mod hook;

use std::time::Duration;

use rayon::ThreadPoolBuilder;
use tempfile::TempDir;
use yonabe_engine::{Evaluator, Net, Nodes, Position, Score, Shape};
use yonabe_records::{
    Counts, DrawReason, Ending, GameRecord, Label, LabelKind, Origin, PlayedMove, Record, Shard,
    ShardId,
};
use yonabe_stage::{Cancel, Seed, Silent};
use yonabe_train_hook::{
    Checkpoint, Device, DeviceChoice, Error, Job, RunError, Settings, Source, Trained, Window,
};

struct Data {
    dir: TempDir,
    records: Vec<Record>,
    read: Box<dyn Fn(ShardId) -> Result<Shard, RunError> + Sync>,
    window: Window,
    cancel: Cancel,
}

impl Data {
    fn job<'a>(&'a self, settings: &'a Settings) -> Job<'a> {
        let Self { read, window, cancel, .. } = self;
        Job { settings, read, window, seed: Seed(1), progress: &Silent, cancel }
    }
}

/// What the games' searches see for the mover beyond the teacher's labels.
const TEMPO: i32 = 600;

/// Random games that take what they can, so that many positions are decided.
fn random_games(games: u32, plies: u16) -> Data {
    let (mut rng, mut shard) = (Seed(1).rng(), Shard::default());
    for game in 0..games {
        let (mut position, mut played) = (Position::start(), Vec::new());
        for ply in 1..=plies {
            let moves = position.legal_moves();
            let tries = (0..3).filter_map(|_| rng.choice(moves.iter().copied()));
            let Some(mv) = tries.max_by_key(|&mv| position.is_capture(mv)) else { break };
            played.push(PlayedMove {
                mv,
                source: yonabe_records::Source::Search,
                score: Some(Score::eval(Evaluator::Handwritten.evaluate(&position).get() + TEMPO)),
                depth: 1,
                nodes: Nodes(1),
                time: Duration::ZERO,
            });
            position = position.after(mv);
            let score = Evaluator::Handwritten.evaluate(&position);
            let label = Some(Label { score, best: None, kind: LabelKind::Static });
            let (position, origin) = (position.pack().unwrap(), Origin::Neighbour);
            shard.records.push(Record { position, ply, game, origin, label });
        }
        shard.games.push(GameRecord {
            start: Position::start(),
            moves: played,
            ending: Ending::Draw(DrawReason::MoveLimit),
        });
    }
    let dir = tempfile::tempdir().unwrap();
    let fresh = vec![Source { id: ShardId::of(b""), counts: Counts::of(&shard) }];
    let (records, read) = (shard.records.clone(), Box::new(move |_| Ok(shard.clone())));
    Data {
        dir,
        records,
        read,
        window: Window { fresh, older: Vec::new() },
        cancel: Cancel::default(),
    }
}

/// The outcome, and the file of each checkpoint on the way.
fn try_train(job: Job, start: Option<&[u8]>) -> (Result<Trained, Error>, Vec<Vec<u8>>) {
    let random = || Checkpoint::random(job.settings.first_shape(), Seed(2));
    let start = start.map_or_else(random, |file| Checkpoint::from_bytes(file).unwrap());
    let (threads, mut files) =
        (ThreadPoolBuilder::new().num_threads(2).build().unwrap(), Vec::new());
    let save = |checkpoint: &Checkpoint| {
        files.push(checkpoint.to_bytes());
        Ok(())
    };
    let device = Device::choose(job.settings, &start, job.cancel).unwrap();
    assert_eq!(device.is_gpu(), job.settings.device == DeviceChoice::Gpu, "{}", device.reason());
    (threads.install(|| job.train(start, &device, save)), files)
}

fn trained(data: &Data, settings: &Settings, seed: u64) -> Trained {
    try_train(Job { seed: Seed(seed), ..data.job(settings) }, None).0.unwrap()
}

fn brief() -> Settings {
    Settings { reuse: 1.0, batch: 256, ..on_cpu() }
}

fn on_cpu() -> Settings {
    Settings { device: DeviceChoice::Cpu, ..Settings::default() }
}

#[test]
fn the_quantized_net_learns_positions_that_it_has_not_seen() {
    let data = random_games(600, 100);
    for shape in [Shape::KP256, Shape::P256, "kp128-mirrored-dual-16x32-2buckets".parse().unwrap()]
    {
        let result = trained(&data, &Settings { shape: Some(shape), reuse: 2.0, ..brief() }, 1);
        let (first, holdout) = (result.loss_curve[0].loss, result.holdout_loss.unwrap());
        assert!(holdout < first / 8.0, "{shape}: from {first} to {holdout}");
        assert!(result.quantization_error.unwrap() < 20.0, "{shape}");
    }
}

#[test]
fn the_seed_alone_decides_the_net() {
    let data = random_games(50, 100);
    let [first, again, other] = [1, 1, 2].map(|seed| trained(&data, &brief(), seed).net.to_bytes());
    assert!(first == again && first != other);
}

#[test]
fn decided_positions_get_their_set_share() {
    let data = random_games(200, 100);
    for decided_share in [0.3, 0.6] {
        let result = trained(&data, &Settings { decided_share, ..brief() }, 1);
        let decided = result.bands.iter().skip_while(|band| !band.name.starts_with("1000"));
        let share = decided.map(|band| band.sampled).sum::<u64>() as f64 / result.positions as f64;
        assert!((share - decided_share).abs() < 0.02, "{share}");
        assert_eq!(result.decided_shortfall, None);
    }
}

#[test]
fn a_thin_supply_of_decided_positions_is_reported_and_not_repeated_without_limit() {
    let result = trained(&random_games(300, 15), &brief(), 1);
    assert!(result.decided_shortfall.unwrap() < 0.2);
    assert!(result.bands.iter().all(|band| band.sampled <= 3 * band.stored));
}

#[test]
fn a_training_that_resumes_from_any_checkpoint_gives_the_same_net() {
    let data = random_games(40, 100);
    // Two pools, and then a last pass.
    let settings = Settings { pool: 48_000, reuse: 9.0, hindsight: Some(true), ..brief() };
    let (whole, files) = try_train(data.job(&settings), None);
    let whole = whole.unwrap();
    assert_eq!(files.len(), 3);
    for (done, file) in (1..).zip(&files) {
        let (resumed, later) = try_train(data.job(&settings), Some(file));
        let resumed = resumed.unwrap();
        assert!(resumed.net.to_bytes() == whole.net.to_bytes() && later.len() == 3 - done);
        assert_eq!((resumed.positions, &resumed.bands), (whole.positions, &whole.bands));
    }
    let another = Job { seed: Seed(2), ..data.job(&settings) };
    assert_eq!(try_train(another, Some(&files[1])).1.len(), 3);
}

#[test]
fn hindsight_teaches_what_the_games_know_and_the_labels_do_not() {
    let data = random_games(300, 60);
    let records = &data.records;
    let [without, with] = [false, true].map(|hindsight| {
        let net = trained(&data, &Settings { hindsight: Some(hindsight), ..brief() }, 1).net;
        let scores = records.iter().map(|it| net.evaluate(&it.position.unpack().unwrap()).get());
        scores.sum::<i32>() / records.len() as i32
    });
    assert!(with > without + TEMPO / 30, "{with} against {without}");
}

#[test]
fn a_little_data_hardly_moves_a_strong_net() {
    let (data, shipped) = (random_games(100, 100), Net::shipped());
    let start = Checkpoint::from_net(&shipped, 0, true).to_bytes();
    let net = try_train(data.job(&on_cpu()), Some(&start)).0.unwrap().net;
    let records = &data.records;
    let distance = |other: &dyn Fn(&Position) -> Score| -> i32 {
        let positions = records.iter().map(|record| record.position.unpack().unwrap());
        positions.map(|at| (other(&at).get() - shipped.evaluate(&at).get()).abs()).sum()
    };
    let whole_way = distance(&|at| Evaluator::Handwritten.evaluate(at));
    assert!(distance(&|at| net.evaluate(at)) < whole_way / 5);
}

#[test]
fn a_net_that_is_taught_its_own_scores_stays_as_it_was() {
    let (data, shipped) = (random_games(300, 100), Net::shipped());
    let read = |id| {
        let mut shard = (data.read)(id)?;
        for Record { position, label, .. } in &mut shard.records {
            label.as_mut().unwrap().score = shipped.evaluate(&position.unpack().unwrap());
        }
        Ok(shard)
    };
    let (start, settings) = (Checkpoint::from_net(&shipped, 0, true).to_bytes(), on_cpu());
    let net = try_train(Job { read: &read, ..data.job(&settings) }, Some(&start)).0.unwrap().net;
    let positions = data.records.iter().map(|record| record.position.unpack().unwrap());
    let moved: i32 =
        positions.map(|at| (net.evaluate(&at).get() - shipped.evaluate(&at).get()).abs()).sum();
    assert!(moved / (data.records.len() as i32) < 30, "{moved}");
}

#[test]
fn a_training_that_diverges_keeps_no_checkpoint_of_it() {
    let (data, wild) = (random_games(50, 100), Settings { learning_rate: 100.0, ..brief() });
    let (outcome, files) = try_train(data.job(&wild), None);
    assert!(matches!(outcome, Err(Error::Diverged(_))) && files.is_empty());
}

#[test]
fn without_saturation_handling_scores_come_as_they_are_stored() {
    let settings = Settings { saturation: false, decided_share: 0.9, ..brief() };
    for band in trained(&random_games(100, 100), &settings, 1).bands {
        assert!(band.sampled.abs_diff(band.stored) <= band.stored / 10 + 5, "{band:?}");
    }
}

#[test]
fn a_stop_or_an_empty_window_gives_no_net() {
    let mut data = random_games(5, 50);
    data.cancel.cancel();
    assert!(matches!(try_train(data.job(&brief()), None).0, Err(Error::Cancelled(_))));
    data.window.fresh.clear();
    assert!(matches!(try_train(data.job(&brief()), None).0, Err(Error::NoData)));
}
