//! Training nets of other shapes, outside the loop.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use clap::value_parser;
use serde_json::json;
use yonabe_engine::{Evaluator, Net, Shape};
use yonabe_gate::{Assets, Contestant, Elo, Match, MatchError, Side, Terms, nodes_per_second};
use yonabe_records::{NetId, Shard, ShardId};
use yonabe_selfplay::Control;
use yonabe_stage::files::write_new;
use yonabe_stage::{Cancel, Seed};
use yonabe_storage::Catalogue;
use yonabe_train_hook::{Checkpoint, Device, Job, RunError, Settings, Trained, Window};

use crate::commands::Place;
use crate::config::{Config, ConfigFile, Overrides};
use crate::daemon::window;
use crate::naming;
use crate::output::Meter;
use crate::output::console::say;
use crate::own_scores::OwnScores;

const SEED: Seed = Seed(1);

/// Train a net of another shape to give this one's scores
#[derive(Debug, clap::Args)]
pub struct Distil {
    /// A net file, `shipped`, or a net of the run
    input: PathBuf,
    /// The file to write, which must not exist
    output: PathBuf,
    /// The new shape, such as p256 or kp512-mirrored-pairwise-16x32
    #[arg(long)]
    shape: Shape,
    /// Games to take positions from; each gives some 5,000, and takes 130 kB of memory
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    #[command(flatten)]
    place: Place,
}

/// Train several shapes on the run's labels, and compare their loss, size, speed and strength
#[derive(Debug, clap::Args)]
pub struct Compare {
    /// The shapes. Each of the others plays the first
    #[arg(required = true, num_args = 2.., value_name = "SHAPE")]
    shapes: Vec<Shape>,
    /// Games in each match
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(2..))]
    games: u32,
    /// Time a move in those
    #[arg(long, value_name = "MS", default_value_t = 25, value_parser = value_parser!(u64).range(1..=3_600_000))]
    movetime: u64,
    /// Keep each net in this folder, as SHAPE.nnue
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    #[command(flatten)]
    place: Place,
    /// Print a line of JSON for each shape, and nothing else
    #[arg(long)]
    json: bool,
}

impl Distil {
    pub fn run(self) -> anyhow::Result<()> {
        let output = vacant(&self.output)?;
        let (net, _) = naming::net(&self.input, &self.place.dir)?;
        let data = OwnScores::make(net, self.games)?;
        let settings = &fit_for(&[self.shape], Settings::default());
        let trained = from_scratch(self.shape, settings, &data.window, &|id| data.read(id))?;
        write_new(&output, &trained.net.to_bytes())?;
        say!("Wrote {}. `yonabe match` tells how near it has come.", self.output.display());
        Ok(())
    }
}

impl Compare {
    pub fn run(self) -> anyhow::Result<()> {
        let files = self.files()?;
        let catalogue = Catalogue::open_read_only(&self.place.dir)?;
        let config = ConfigFile::new(&self.place.dir, Overrides::default()).load()?;
        let (window, has_own_games) = &window::of_everything(&catalogue)?;
        let read = &|id| Ok(catalogue.store().shard(id)?);
        if !self.json {
            say!("{:40} {:>8} {:>10} {:>10} {:>12}", "Shape", "Loss", "Bytes", "Nodes/s", "Elo");
        }
        let hindsight = config.train.hindsight.or(has_own_games.then_some(true));
        let settings = &fit_for(&self.shapes, Settings { hindsight, ..config.train.clone() });
        let mut first: Option<Reference> = None;
        for (index, &shape) in self.shapes.iter().enumerate() {
            let Trained { net, holdout_loss, .. } =
                config.workers()?.install(|| from_scratch(shape, settings, window, read))?;
            let bytes = net.to_bytes();
            if let Some(file) = files.get(index) {
                write_new(file, &bytes)?;
            }
            let elo = first.as_ref().map(|it| self.play([&net, &it.net], &config)).transpose()?;
            let speed = speed(&net, first.as_ref())?;
            let bytes = bytes.len();
            if self.json {
                let (elo, error) = elo.map(|it| (it.value, it.error)).unzip();
                let shape = shape.to_string();
                say!(
                    "{}",
                    json!({ "shape": shape, "loss": holdout_loss, "bytes": bytes, "nps": speed, "elo": elo, "elo_error": error })
                );
            } else {
                let loss = holdout_loss.map(|loss| format!("{loss:.5}")).unwrap_or_default();
                let elo =
                    elo.map(|it| format!("{:+.0} ± {:.0}", it.value, it.error)).unwrap_or_default();
                say!("{shape:40} {loss:>8} {bytes:>10} {speed:>10.0} {elo:>12}");
            }
            first.get_or_insert(Reference { net, speed });
        }
        Ok(())
    }

    /// Where the nets are to be kept, if anywhere. A name that is taken is refused before any training.
    fn files(&self) -> anyhow::Result<Vec<PathBuf>> {
        let Some(folder) = &self.out else { return Ok(Vec::new()) };
        let file = |(index, shape): (usize, &Shape)| {
            ensure!(!self.shapes[..index].contains(shape), "{shape} is named twice");
            vacant(&folder.join(format!("{shape}.nnue")))
        };
        self.shapes.iter().enumerate().map(file).collect()
    }

    fn play(&self, nets: [&Net; 2], config: &Config) -> anyhow::Result<Elo> {
        let players =
            nets.map(|net| (NetId::of(&net.to_bytes()).into(), Evaluator::from(net.clone())));
        let control = Control::MoveTime(Duration::from_millis(self.movetime));
        let sides = players.each_ref().map(|&(id, _)| Side::new(Contestant::Own(id), control));
        let standing = Match {
            terms: &Terms::new(sides, self.games, SEED),
            assets: &Assets { evaluators: players.into(), ..Assets::default() },
            threads: config.threads(),
            executor: None,
            allowance: None,
            progress: &Meter::new(
                format!("playing {}", nets[0].shape()),
                Some(self.games.into()),
                "games",
            ),
            cancel: &Cancel::default(),
        }
        .play(&[], |_, _| Ok::<(), MatchError>(()))?;
        Ok(standing.pairs.elo())
    }
}

/// The net that the others are set against, and its nodes a second.
struct Reference {
    net: Net,
    speed: f64,
}

/// The nodes a second that `net` would have had when `reference` was timed. A machine's pace drifts
/// by more than shapes differ, so the two take turns.
fn speed(net: &Net, reference: Option<&Reference>) -> anyhow::Result<f64> {
    let nets = [net, reference.map_or(net, |it| &it.net)].map(|it| Evaluator::from(it.clone()));
    let [own, theirs] = nodes_per_second(nets.each_ref(), &Cancel::default())?;
    Ok(reference.map_or(own, |it| it.speed * own / theirs))
}

fn vacant(file: &Path) -> anyhow::Result<PathBuf> {
    ensure!(!file.exists(), "{} is there already; choose another name", file.display());
    Ok(std::path::absolute(file)?)
}

/// Static labels leave threats untrained, so if any shape has those, all get hindsight.
fn fit_for(shapes: &[Shape], settings: Settings) -> Settings {
    let has_threats = shapes.iter().any(|shape| shape.has_threats());
    Settings { hindsight: settings.hindsight.or(has_threats.then_some(true)), ..settings }
}

fn from_scratch(
    shape: Shape,
    settings: &Settings,
    window: &Window,
    read: &(dyn Fn(ShardId) -> Result<Shard, RunError> + Sync),
) -> anyhow::Result<Trained> {
    let progress =
        &Meter::new(format!("training {shape}"), Some(window.positions(settings)), "positions");
    let job = Job { settings, read, window, seed: SEED, progress, cancel: &Cancel::default() };
    let start = Checkpoint::random(shape, SEED);
    let device = Device::choose(settings, &start, job.cancel)?;
    tracing::info!("training on {}: {}", device.name(), device.reason());
    Ok(job.train(start, &device, |_| Ok(()))?)
}
