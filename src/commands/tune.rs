//! `yonabe tune`: SPSA on the search's parameters.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread::available_parallelism;

use anyhow::{Context, anyhow, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use yonabe_engine::{Color, Evaluator, Parameter, Parameters};
use yonabe_gate::{Assets, Contestant, Executor, PairBatch, Side, Spsa, Terms, Trial, Tunable};
use yonabe_records::{EvaluatorId, NetId, Shard};
use yonabe_selfplay::{Control, OpeningUse, Openings};
use yonabe_stage::files::{create_dir, write_atomically};
use yonabe_stage::{Cancel, Progress, Seed};

use super::Place;
use super::play_match::cluster::MatchCluster;
use super::play_match::control::Thinking;
use crate::naming;
use crate::output::Meter;
use crate::output::console::say;

const VERSION: u32 = 1;
/// A round has this many trials for each thread, so that few wait for the last.
const TRIALS_A_THREAD: usize = 8;
/// A trial on a cluster has this many pairs, which is worth a job.
const CLUSTER_PAIRS: u32 = 16;
/// How many points each plot has.
const POINTS: u32 = 100;

/// Tune the search's parameters by SPSA; the same command resumes
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder for its state and its plots
    out: PathBuf,
    /// Games to play in all
    #[arg(long, value_name = "N", default_value_t = 60_000, value_parser = clap::value_parser!(u32).range(2..))]
    games: u32,
    /// Only the parameters whose names begin with this; may be repeated [default: all that the control uses]
    #[arg(long, value_name = "PREFIX")]
    only: Vec<String>,
    /// The net that both sides have
    #[arg(long, value_name = "NET", default_value = "shipped")]
    net: PathBuf,
    /// Games at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    concurrency: Option<NonZeroUsize>,
    /// Play on the Slurm cluster of DIR's settings
    #[arg(long, conflicts_with = "concurrency")]
    cluster: bool,
    /// The source of all chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    thinking: Thinking,
}

/// `tune.json`.
#[derive(Serialize, Deserialize)]
struct Tuning {
    version: u32,
    net: EvaluatorId,
    control: Control,
    spsa: Spsa,
    /// The pairs played and the values then, from the start.
    history: Vec<(u32, Vec<f64>)>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (net, file) = naming::net(&args.net, &args.place.dir)?;
    let mut tuning = Tuning::new(&args, NetId::of(&file).into())?.or_saved(&args.out)?;
    let assets = &Assets::of(tuning.net, net.into());
    let cluster = args.cluster.then(|| MatchCluster::new(&args.place.dir)).transpose()?;
    let threads = args.concurrency.map_or_else(available_parallelism, Ok)?.get();
    let workers = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let (at_once, pairs) = match &cluster {
        Some(cluster) => (cluster.remote.capacity(), CLUSTER_PAIRS),
        None => (TRIALS_A_THREAD * threads, 1),
    };

    let meter = Meter::new("tuning".into(), Some(2 * u64::from(tuning.spsa.planned)), "games");
    meter.advance(2 * u64::from(tuning.spsa.played));
    while tuning.spsa.played < tuning.spsa.planned {
        let firsts =
            (tuning.spsa.played..tuning.spsa.planned).step_by(pairs as usize).take(at_once);
        let prepare = |first| tuning.trial(first, pairs, &assets.evaluators[&tuning.net]);
        let round = workers.install(|| {
            Vec::from_iter(firsts).into_par_iter().map(prepare).collect::<anyhow::Result<Vec<_>>>()
        });
        let (trials, batches): (Vec<_>, Vec<_>) = round?.into_iter().unzip();
        let shards = match &cluster {
            Some(cluster) => play_there(cluster, batches, assets)?,
            None => workers.install(|| {
                batches
                    .par_iter()
                    .map(|it| it.play(assets, &Cancel::default()))
                    .collect::<Result<_, _>>()
            })?,
        };
        for (trial, shard) in trials.iter().zip(shards) {
            tuning.spsa.learn(trial, shard.games.len() as u32 / 2, lead(&shard));
            meter.advance(shard.games.len() as u64);
        }
        tuning.save(&args.out)?;
    }
    drop(meter);
    for ((name, tuned), start) in tuning.spsa.tunables.iter().zip(&tuning.history[0].1) {
        say!("{name:24} {start:6} -> {:6.0}", tuned.value);
    }
    Ok(())
}

impl Tuning {
    fn new(args: &Args, net: EvaluatorId) -> anyhow::Result<Self> {
        let [control, other] = args.thinking.controls()?;
        ensure!(control == other, "both sides of a tuning must have the same allowance");
        for prefix in &args.only {
            let is_known = Parameters::ALL.iter().any(|it| it.name.starts_with(prefix));
            ensure!(is_known, "no parameter's name begins with {prefix}");
        }
        let is_wanted = |it: &&Parameter| match args.only.as_slice() {
            [] => matches!(control, Control::Clock { .. }) || !it.name.starts_with("time_"),
            prefixes => prefixes.iter().any(|prefix| it.name.starts_with(prefix)),
        };
        let tunable = |it: &Parameter| {
            let (value, range) =
                (it.get(Parameters::default()).into(), [*it.range.start(), *it.range.end()]);
            (it.name.into(), Tunable { value, range })
        };
        let tunables = Parameters::ALL.iter().filter(is_wanted).map(tunable).collect();
        let spsa =
            Spsa { tunables, played: 0, planned: args.games.div_ceil(2), seed: Seed(args.seed) };
        let history = vec![(0, values(&spsa))];
        Ok(Self { version: VERSION, net, control, spsa, history })
    }

    /// The tuning in `out`, if it is this one at a later stage.
    fn or_saved(self, out: &Path) -> anyhow::Result<Self> {
        let path = out.join("tune.json");
        if !path.exists() {
            ensure!(
                !out.join("tune.html").exists(),
                "{} has a tune.html already; choose another folder",
                out.display()
            );
            return Ok(self);
        }
        let saved = fs::read(&path)
            .map_err(anyhow::Error::from)
            .and_then(|it| Ok(serde_json::from_slice(&it)?));
        let saved: Self = saved.with_context(|| format!("cannot read {}", path.display()))?;
        let terms = |it: &Self| {
            (
                it.version,
                it.net,
                it.control,
                it.spsa.planned,
                it.spsa.seed,
                it.history.first().cloned(),
            )
        };
        ensure!(
            terms(&saved) == terms(&self)
                && saved.spsa.tunables.keys().eq(self.spsa.tunables.keys()),
            "{} is of a tuning with other settings or starting values; choose another folder",
            path.display()
        );
        Ok(saved)
    }

    fn trial(
        &self,
        first: u32,
        pairs: u32,
        evaluator: &Evaluator,
    ) -> anyhow::Result<(Trial, PairBatch)> {
        let (trial, seed) =
            (self.spsa.trial(first), self.spsa.seed.derive("openings", first.into()));
        let side = Side::new(Contestant::Own(self.net), self.control);
        let sides = trial.sides.clone().map(|parameters| Side { parameters, ..side.clone() });
        let mut openings = Openings::new(evaluator.clone(), OpeningUse::Match, seed);
        let opening = |_| anyhow::Ok(openings.make(&Cancel::default())?.to_string());
        let openings = (first..self.spsa.planned)
            .take(pairs as usize)
            .map(opening)
            .collect::<Result<_, _>>()?;
        Ok((trial, PairBatch { terms: Terms::new(sides, 2 * pairs, seed), openings }))
    }

    fn save(&mut self, out: &Path) -> anyhow::Result<()> {
        let (played, planned) = (self.spsa.played, self.spsa.planned);
        create_dir(out)?;
        if played >= planned.min(self.history[self.history.len() - 1].0 + planned / POINTS) {
            self.history.push((played, values(&self.spsa)));
            let path = |n: usize| {
                self.history
                    .iter()
                    .map(|(pairs, values)| [f64::from(2 * pairs), values[n]])
                    .collect()
            };
            let series =
                self.spsa.tunables.keys().enumerate().map(|(n, name)| (name.as_str(), path(n)));
            let title =
                format!("Tuning at {}: {} of {} games", self.control, 2 * played, 2 * planned);
            write_atomically(
                &out.join("tune.html"),
                yonabe_dashboards::plots(&title, "Games", series).as_bytes(),
            )?;
        }
        Ok(write_atomically(&out.join("tune.json"), &serde_json::to_vec(self)?)?)
    }
}

fn values(spsa: &Spsa) -> Vec<f64> {
    spsa.tunables.values().map(|it| it.value).collect()
}

/// How many more games the first side won than lost. It is Black in the first of each pair.
fn lead(shard: &Shard) -> i32 {
    let results = shard.games.iter().zip(Color::ALL.into_iter().cycle());
    results
        .filter_map(|(game, side)| game.ending.result_for(side))
        .map(|it| i32::from(it as i8))
        .sum()
}

fn play_there(
    cluster: &MatchCluster,
    batches: Vec<PairBatch>,
    assets: &Assets,
) -> anyhow::Result<Vec<Shard>> {
    let shards = Mutex::new(vec![Shard::default(); batches.len()]);
    let keep = |index: usize, shard| shards.lock().expect("storing does not panic")[index] = shard;
    cluster
        .remote
        .execute(batches, assets, &keep, &cluster.cancel)
        .map_err(|error| anyhow!(error))?;
    Ok(shards.into_inner()?)
}
