//! Reading the configuration, at the start and again whenever it has been edited.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use anyhow::{Context, anyhow, bail};
use yonabe_stage::expand_home;
use yonabe_usi::EngineOption;

use super::{Config, Fault, Listen, advice};

/// An editor may save in several steps, so a file counts as edited once it has been left this long.
const SETTLED: Duration = Duration::from_secs(1);
/// The template, with every setting and its comment, is a hundredth of this.
const MAX_BYTES: u64 = 1 << 20;

/// The flags that win over the file.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Overrides {
    /// What labels positions: `hao` or `suisho5` (downloaded once), a net, or a USI engine [default: none]
    #[arg(long, value_name = "TEACHER")]
    teacher: Option<String>,
    /// A USI option for the teacher; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    teacher_option: Vec<EngineOption>,
    /// Shrink every stage, to try a set-up in seconds
    #[arg(long)]
    quick: bool,
    /// Threads for all work, teachers included [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Where to serve the dashboards: HOST:PORT, a port on loopback, or off [default: 127.0.0.1:8642]
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<Listen>,
    /// The source of all chance in a new run [default: any]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[arg(skip)]
    pub book_positions: Option<NonZeroUsize>,
    #[arg(skip)]
    pub games: Option<u32>,
}

impl Overrides {
    fn apply(&self, config: &mut Config) {
        config.threads = self.threads.or(config.threads);
        config.seed = self.seed.or(config.seed);
        config.listen = self.listen.clone().or(config.listen.take());
        config.teacher.command = self.teacher.clone().or(config.teacher.command.take());
        let is_overridden = |old: &EngineOption| {
            self.teacher_option.iter().any(|new| new.name().eq_ignore_ascii_case(old.name()))
        };
        config.teacher.options.retain(|option| !is_overridden(option));
        config.teacher.options.extend(self.teacher_option.iter().cloned());
    }
}

/// A run's `yonabe.toml`, which need not exist, and the flags that were given with it.
pub struct ConfigFile {
    dir: PathBuf,
    overrides: Overrides,
    /// When the file that was last read had been written.
    version: Option<SystemTime>,
}

impl ConfigFile {
    pub fn new(dir: &Path, overrides: Overrides) -> Self {
        Self { dir: dir.into(), overrides, version: None }
    }

    pub fn path(&self) -> PathBuf {
        Config::path(&self.dir)
    }

    /// The settings to work by, checked.
    pub fn load(&mut self) -> anyhow::Result<Config> {
        self.version = self.modified();
        let text = self.text()?;
        let mut config = self.parse(&text)?;
        self.overrides.apply(&mut config);
        self.locate(&text, config.validate())?;
        config.locate_teacher(&self.dir)?;
        if self.overrides.quick {
            config.shrink();
        }
        config.generation.games = self.overrides.games.or(config.generation.games);
        config.book.positions =
            self.overrides.book_positions.map_or(config.book.positions, usize::from);
        Ok(config)
    }

    /// The `[publish]` table, checked. No flag has a say in it.
    pub fn load_publishing(&self) -> anyhow::Result<yonabe_publish::Settings> {
        let (text, settings) = (self.text()?, self.peek()?.publish);
        self.locate(&text, settings.validate().map_err(Fault::under("publish")))?;
        Ok(settings)
    }

    /// Whether `text` would do as a file. The error is the bare cause, with no place.
    pub fn check(text: &str) -> anyhow::Result<()> {
        let config: Config =
            toml::from_str(text).map_err(|error| anyhow!("{}", error.message()))?;
        config.validate().map_err(|fault| anyhow!("{fault}"))
    }

    fn locate(&self, text: &str, check: Result<(), Fault>) -> anyhow::Result<()> {
        let Err(fault) = check else { return Ok(()) };
        match advice::line_of(text, &fault.key) {
            Some(line) => bail!("in {}, line {line}: {fault}", self.path().display()),
            None => bail!("{fault}"),
        }
    }

    /// The file alone, for a command that does not know the flags that complete it.
    pub fn peek(&self) -> anyhow::Result<Config> {
        self.parse(&self.text()?)
    }

    /// Whether there is a file other than the one that was last loaded. A file that has gone is
    /// more likely being replaced than asking for the defaults.
    pub fn is_edited(&self) -> bool {
        // A time in the future is a wrong clock's, and no reason to wait.
        let has_settled = |time: SystemTime| !time.elapsed().is_ok_and(|age| age < SETTLED);
        self.modified().is_some_and(|time| Some(time) != self.version && has_settled(time))
    }

    fn modified(&self) -> Option<SystemTime> {
        fs::metadata(self.path()).and_then(|file| file.modified()).ok()
    }

    fn text(&self) -> anyhow::Result<String> {
        let path = self.path();
        if fs::metadata(&path).is_ok_and(|file| file.len() > MAX_BYTES) {
            bail!("{} is longer than the limit of 1 MiB; is it the right file?", path.display());
        }
        match fs::read_to_string(&path) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').into()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                bail!("{} is not UTF-8; save it as that", path.display())
            }
            Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    fn parse(&self, text: &str) -> anyhow::Result<Config> {
        if let Some((line, mended)) = advice::misread_path(text) {
            bail!(
                "in {}, line {line}: in double quotes a backslash begins an escape, so put a path \
                 in single quotes:\n  {mended}",
                self.path().display()
            );
        }
        let mut config: Config = toml::from_str(text).map_err(|error| {
            let guess = advice::guess(&error).unwrap_or_default();
            anyhow!("in {}: {}", self.path().display(), format!("{error}{guess}").trim_end())
        })?;
        config.gate.openings = config.gate.openings.map(|file| self.dir.join(expand_home(file)));
        Ok(config)
    }
}
