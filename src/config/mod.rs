//! `DIR/yonabe.toml`.

mod advice;
mod file;
mod lines;
mod listen;
#[cfg(test)]
mod tests;

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread::available_parallelism;

use bytesize::ByteSize;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use yonabe_stage::{Cancel, InvalidSetting};
use yonabe_storage::Catalogue;
use yonabe_usi::EngineOption;

pub use self::file::{ConfigFile, Overrides};
use self::lines::LineSettings;
pub use self::listen::Listen;
use crate::named_teacher::NamedTeacher;
use crate::naming;
use crate::schedule::Schedule;

/// What `yonabe init` writes: every key, commented out, at its default.
pub const TEMPLATE: &str = include_str!("template.toml");

/// The most games in a generation, which is some hours of them on a large workstation.
pub const MAX_GAMES: u32 = 1_000_000;

/// Everything that the user can set about a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Unless set, one for each core.
    threads: Option<NonZeroUsize>,
    pub listen: Option<Listen>,
    pub low_priority: bool,
    /// Whether the machine is kept from sleeping while there is work.
    pub stay_awake: bool,
    /// How many times in a row a generation is tried again after a failure.
    pub retries: u32,
    /// The source of all chance in a new run. Unless set, any.
    pub seed: Option<u64>,
    pub schedule: Schedule,
    pub disk: Disk,
    pub generation: GenerationSettings,
    pub selfplay: yonabe_selfplay::Settings,
    pub teacher: yonabe_relabel::Settings,
    pub train: yonabe_train_hook::Settings,
    pub gate: yonabe_gate::Settings,
    pub publish: yonabe_publish::Settings,
    pub review: yonabe_review::Settings,
    pub lines: LineSettings,
    pub book: yonabe_book::Settings,
    pub cluster: yonabe_cluster::Settings,
    /// What `teacher.command` named, if it is now the path of that in the cache.
    #[serde(skip)]
    named_teacher: Option<NamedTeacher<'static>>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            threads: None,
            listen: None,
            low_priority: true,
            stay_awake: true,
            retries: 20,
            seed: None,
            schedule: Schedule::default(),
            disk: Disk::default(),
            generation: GenerationSettings::default(),
            selfplay: Default::default(),
            teacher: Default::default(),
            train: Default::default(),
            gate: Default::default(),
            publish: Default::default(),
            review: Default::default(),
            lines: Default::default(),
            book: Default::default(),
            cluster: Default::default(),
            named_teacher: None,
        }
    }
}

/// How much of the disk the run may take.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Disk {
    /// For the whole run directory.
    #[serde(deserialize_with = "size")]
    pub budget: ByteSize,
    /// Work waits while the disk has less than this free.
    #[serde(deserialize_with = "size")]
    pub min_free: ByteSize,
}

fn size<'de, D: Deserializer<'de>>(input: D) -> Result<ByteSize, D::Error> {
    ByteSize::deserialize(input).map_err(|_| D::Error::custom("expected a size, such as \"20 GB\""))
}

impl Default for Disk {
    fn default() -> Self {
        Self { budget: ByteSize::gb(20), min_free: ByteSize::mb(500) }
    }
}

/// How long generations are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GenerationSettings {
    /// If set, every generation plays this many games, unless the time or the disk runs short.
    pub games: Option<u32>,
    /// Otherwise generations grow with the run, up to about this long before their gate.
    pub max_minutes: u32,
}

impl Default for GenerationSettings {
    fn default() -> Self {
        Self { games: None, max_minutes: 45 }
    }
}

/// An impossible value.
#[derive(Debug)]
struct Fault {
    /// With its table, as in `gate.nodes`.
    key: String,
    expected: &'static str,
}

impl Fault {
    fn under(table: &'static str) -> impl Fn(InvalidSetting) -> Self {
        move |InvalidSetting { key, expected }| Self { key: format!("{table}.{key}"), expected }
    }

    fn unless(ok: bool, key: &str, expected: &'static str) -> Result<(), Self> {
        if ok { Ok(()) } else { Err(Self { key: key.into(), expected }) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` must be {}", self.key, self.expected)
    }
}

impl Config {
    pub fn path(dir: &Path) -> PathBuf {
        dir.join("yonabe.toml")
    }

    /// The threads for all work, those of outside engines included.
    pub fn threads(&self) -> NonZeroUsize {
        self.threads.or(available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }

    pub fn workers(&self) -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads().get()).build()
    }

    /// Whether the user has left the threads unlimited.
    pub fn has_every_core(&self) -> bool {
        self.threads.is_none()
    }

    /// How many teachers those threads allow at once.
    pub fn teachers(&self) -> usize {
        self.threads().get() / EngineOption::threads(&self.teacher.options)
    }

    /// Downloads the teacher, if it has been named and is not in the cache.
    pub fn fetch_teacher(&self, cancel: &Cancel) -> anyhow::Result<()> {
        self.named_teacher.as_ref().map_or(Ok(()), |named| named.fetch(cancel))
    }

    /// Puts a path in the place of a teacher's name, or of a net's name in the run in `dir`.
    fn locate_teacher(&mut self, dir: &Path) -> anyhow::Result<()> {
        let yonabe_relabel::Settings { command: Some(command), options, .. } = &mut self.teacher
        else {
            return Ok(());
        };
        if naming::is_in_run(command) {
            let catalogue = Catalogue::open_read_only(dir)?;
            let path = catalogue.store().net_path(naming::net_in_run(command, &catalogue)?);
            *command = std::path::absolute(path)?.display().to_string();
        } else if let Some(named) = NamedTeacher::find(command)? {
            *command = named.path.display().to_string();
            options.insert(0, format!("FV_SCALE={}", named.fv_scale()).parse()?);
            self.named_teacher = Some(named);
        }
        Ok(())
    }

    fn validate(&self) -> Result<(), Fault> {
        let (check, threads) = (Fault::unless, self.threads());
        let fits = |options: &[EngineOption]| EngineOption::threads(options) <= threads;
        let within_budget = "for no more threads than the run has";
        check(threads.get() <= 1024, "threads", "at most 1024")?;
        check(!self.schedule.lacks_zone(), "schedule.zone", "set, since the system names none")?;
        check(self.disk.budget >= ByteSize::mb(50), "disk.budget", "at least \"50 MB\"")?;
        let GenerationSettings { games, max_minutes } = self.generation;
        let is_size = games.is_none_or(|games| (1..=MAX_GAMES).contains(&games));
        check(is_size, "generation.games", "from 1 to 1000000")?;
        check((1..=10_080).contains(&max_minutes), "generation.max_minutes", "from 1 to 10080")?;
        check(fits(&self.teacher.options), "teacher.options", within_budget)?;
        let anchors_fit = self.gate.anchors.iter().all(|anchor| fits(&anchor.options));
        check(anchors_fit, "gate.anchors.options", within_budget)?;
        self.selfplay.validate().map_err(Fault::under("selfplay"))?;
        self.teacher.validate().map_err(Fault::under("teacher"))?;
        self.train.validate().map_err(Fault::under("train"))?;
        self.gate.validate().map_err(Fault::under("gate"))?;
        self.review.validate().map_err(Fault::under("review"))?;
        self.lines.validate().map_err(Fault::under("lines"))?;
        self.book.validate().map_err(Fault::under("book"))?;
        self.cluster.validate().map_err(Fault::under("cluster"))?;
        self.publish.validate().map_err(Fault::under("publish"))
    }

    /// Makes every stage so small that a generation takes seconds, and proves only the plumbing.
    fn shrink(&mut self) {
        self.retries = self.retries.min(2);
        self.generation.games = Some(12);
        self.selfplay.nodes = self.selfplay.nodes.min(200);
        // So few games teach nothing, and would displace the labels that do.
        self.train.hindsight.get_or_insert(false);
        self.selfplay.neighbours = self.selfplay.neighbours.min(10);
        self.selfplay.sampled_share = self.selfplay.sampled_share.min(0.25);
        self.teacher.nodes = self.teacher.nodes.min(2_000);
        self.train.batch = self.train.batch.min(256);
        self.gate.nodes = self.gate.nodes.min(200);
        self.gate.max_games = Some(24);
        self.gate.check_share = 0.0;
        self.gate.visitor_nodes = self.gate.visitor_nodes.min(2_000);
        self.review.nodes = self.review.nodes.min(5_000);
        self.lines.search_share = 0.0;
        self.lines.bouts = self.lines.bouts.min(16);
        self.book.positions = self.book.positions.min(24);
        self.book.nodes = self.book.nodes.min(1_000);
        self.book.games = self.book.games.min(2);
        self.cluster.poll_seconds = self.cluster.poll_seconds.min(2.0);
    }
}
