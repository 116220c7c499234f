//! `yonabe run`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use yonabe_engine::Net;
use yonabe_relabel::EngineOption;
use yonabe_stage::Cancel;
use yonabe_storage::Run;

use super::Place;
use crate::config::{Config, Listen};
use crate::daemon::{Daemon, Start, Watch};

/// Run the loop, or resume it if the directory has a run
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// A USI engine to label positions, such as YaneuraOu [default: the champion's own search]
    #[arg(long, value_name = "CMD")]
    teacher: Option<String>,
    /// A USI option for the teacher; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    teacher_option: Vec<EngineOption>,
    /// Begin a new run from the hand-written evaluation, not from the shipped net
    #[arg(long, conflicts_with = "from")]
    from_scratch: bool,
    /// Begin a new run from this net: ours, an nn.bin or a flat p256
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,
    /// Shrink every stage, to try a set-up in seconds
    #[arg(long)]
    quick: bool,
    /// Stop once this many more generations have finished
    #[arg(long, value_name = "N")]
    generations: Option<u32>,
    /// Stop after this long, such as 8h or 90m; the last generation is sized to fit
    #[arg(long = "for", value_name = "TIME", value_parser = humantime::parse_duration)]
    duration: Option<Duration>,
    /// Threads for all work, teachers included [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Where to serve the dashboards: HOST:PORT, a port on loopback, or off [default: 127.0.0.1:8642]
    #[arg(long, value_name = "ADDR")]
    listen: Option<Listen>,
}

impl Args {
    fn config(&self) -> anyhow::Result<Config> {
        let mut config = Config::load(&self.place.dir)?;
        config.threads = self.threads.or(config.threads);
        config.listen = self.listen.clone().or(config.listen);
        config.teacher.command = self.teacher.clone().or(config.teacher.command);
        let overridden =
            |old: &EngineOption| self.teacher_option.iter().any(|new| new.name() == old.name());
        config.teacher.options.retain(|option| !overridden(option));
        config.teacher.options.extend(self.teacher_option.iter().cloned());
        config.validate()?;
        if self.quick {
            config.shrink();
        }
        Ok(config)
    }

    fn start(&self) -> anyhow::Result<Start> {
        Ok(match &self.from {
            Some(path) => Start::From(Box::new(Net::load(path)?)),
            None if self.from_scratch => Start::FromScratch,
            None => Start::Unspecified,
        })
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    ensure!(args.duration != Some(Duration::ZERO), "--for must be longer than nothing");
    let end = |duration| Instant::now().checked_add(duration).context("--for is too long");
    let deadline = args.duration.map(end).transpose()?;
    let (config, start, cancel) = (args.config()?, args.start()?, Cancel::default());

    let watch = Watch::new(cancel.clone(), deadline)?;
    let run = Run::open(&args.place.dir)?;
    let dashboards = Listen::bind(config.listen.as_ref(), &args.place.dir)?;
    std::thread::spawn(move || watch.until_exit(dashboards));

    let outcome = Daemon::start(run, config, start, deadline, cancel.clone())
        .and_then(|mut daemon| daemon.work(args.generations));
    // Whatever a stage reports once it has been told to stop is the stop itself.
    if cancel.is_cancelled() {
        tracing::info!("stopped; `yonabe run` goes on from here");
        return Ok(());
    }
    outcome
}
