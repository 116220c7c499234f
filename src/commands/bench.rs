//! `yonabe bench`.

mod training;

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use serde::Serialize;
use yonabe_engine::{Game, Limits, Nodes, Searcher, Simd, Stopwatch};
use yonabe_records::{ReadError, read_positions};
use yonabe_stage::Cancel;
use yonabe_usi::{Engine, EngineOption, EngineSpec, Go};

use crate::naming;
use crate::output::console::say;

/// From the shipped net's own games.
const POSITIONS: &str = include_str!("bench.sfen");
const HASH_MIB: usize = 16;
const PATIENCE: Duration = Duration::from_secs(600);

/// Search fixed positions on one thread; the node count is the same on every CPU
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A net file, `shipped`, or a net of the run
    #[arg(long, value_name = "NET", default_value = "shipped")]
    net: PathBuf,
    #[command(flatten)]
    place: super::Place,
    /// A file with one SFEN a line [default: built-in positions]
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// Search each position to this depth
    #[arg(long, value_name = "PLIES", default_value_t = 12, conflicts_with = "nodes")]
    depth: u8,
    /// Search this many nodes of each position instead, which is fairer between engines
    #[arg(long, value_name = "N")]
    nodes: Option<Nodes>,
    /// The code path: portable, avx2, avx512 or neon [default: the fastest]
    #[arg(long, value_name = "PATH")]
    simd: Option<Simd>,
    /// Also time this USI engine, on each position in turn
    #[arg(long, value_name = "CMD")]
    against: Option<String>,
    /// A USI option for that engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "against")]
    against_option: Vec<EngineOption>,
    /// Time the trainer on the net's shape instead: the CPU, any GPU, and the loader
    #[arg(long, conflicts_with_all = ["positions", "depth", "nodes", "simd", "against"])]
    train: bool,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Default, Serialize)]
struct Total {
    name: String,
    nodes: u64,
    seconds: f64,
    nps: u64,
}

impl Total {
    fn add(&mut self, Nodes(nodes): Nodes, time: Duration) {
        self.nodes += nodes;
        self.seconds += time.as_secs_f64();
        self.nps = (self.nodes as f64 / self.seconds) as u64;
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let net = naming::net(&args.net, &args.place.dir)?.0;
    if args.train {
        return training::run(net, args.json);
    }
    let games = positions(args.positions)?;
    let simd = args.simd.unwrap_or_else(Simd::best);
    let mut searcher = Searcher::new(net.with_simd(simd).into(), HASH_MIB);
    let (depth, nodes) = (args.nodes.is_none().then_some(args.depth), args.nodes);

    let cancel = Cancel::default();
    let spec = args.against.map(|command| EngineSpec { command, options: args.against_option });
    let mut peer = spec.map(|spec| Engine::start(&spec, PATIENCE, &cancel)).transpose()?;
    let mut ours = Total { name: format!("yonabe ({simd})"), ..Total::default() };
    let mut theirs =
        peer.as_ref().map(|peer| Total { name: peer.name().into(), ..Total::default() });

    for game in &games {
        searcher.clear();
        let (limits, started) = (Limits { depth, nodes, ..Limits::default() }, Instant::now());
        ours.add(
            searcher.search(game, &limits, &Stopwatch::start(|| false)).nodes,
            started.elapsed(),
        );
        if let Some((peer, theirs)) = peer.as_mut().zip(theirs.as_mut()) {
            peer.new_game(&cancel)?;
            let answer = peer.search(game, &Go::Effort { depth, nodes }, PATIENCE, &cancel)?;
            theirs.add(answer.nodes, answer.elapsed);
        }
    }

    let ratio = theirs.as_ref().map(|theirs| ours.nps as f64 / theirs.nps as f64);
    if args.json {
        let mut report = serde_json::json!(ours);
        (report["against"], report["ratio"]) = (serde_json::json!(theirs), ratio.into());
        say!("{report}");
        return Ok(());
    }
    for Total { name, nodes, seconds, nps } in [ours].into_iter().chain(theirs) {
        say!("{name}: {nodes} nodes in {seconds:.2} s, {nps} nps");
    }
    if let Some(ratio) = ratio {
        say!("Ratio: {ratio:.2}");
    }
    Ok(())
}

fn positions(path: Option<PathBuf>) -> anyhow::Result<Vec<Game>> {
    let listed = match path {
        None => read_positions(POSITIONS.as_bytes())?,
        Some(path) => (File::open(&path).map_err(ReadError::from).and_then(read_positions))
            .map_err(|fault| anyhow!("{}: {fault}", path.display()))?,
    };
    ensure!(!listed.is_empty(), "there is no position");
    Ok(listed.into_iter().map(|(_, game)| game).collect())
}
