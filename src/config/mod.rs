//! `DIR/yonabe.toml`.

mod listen;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, anyhow, ensure};
use serde::{Deserialize, Serialize};

pub use self::listen::Listen;

/// What `yonabe init` writes: every key, commented out, at its default.
pub const TEMPLATE: &str = include_str!("template.toml");

/// Everything that the user can set about a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Unless set, one for each core.
    pub threads: Option<NonZeroUsize>,
    pub listen: Option<Listen>,
    pub generation: Lengths,
    pub selfplay: yonabe_selfplay::Settings,
    pub teacher: yonabe_relabel::Settings,
    pub train: yonabe_train_hook::Settings,
    pub gate: yonabe_gate::Settings,
}

/// How long generations are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lengths {
    /// If set, every generation plays this many games, however long that takes.
    pub games: Option<u32>,
    /// Otherwise generations grow with the run, up to about this long before their gate.
    pub max_minutes: u32,
}

impl Default for Lengths {
    fn default() -> Self {
        Self { games: None, max_minutes: 45 }
    }
}

impl Config {
    pub fn path(dir: &Path) -> PathBuf {
        dir.join("yonabe.toml")
    }

    /// The configuration of the run in `dir`, or the defaults if it has no file.
    pub fn load(dir: &Path) -> anyhow::Result<Self> {
        let path = Self::path(dir);
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                return Err(anyhow!("{} is not UTF-8; save it as that", path.display()));
            }
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let mut config = Self::parse(&text).with_context(|| format!("in {}", path.display()))?;
        config.gate.openings = config.gate.openings.map(|file| dir.join(file));
        Ok(config)
    }

    fn parse(text: &str) -> anyhow::Result<Self> {
        Ok(toml::from_str(text.trim_start_matches('\u{feff}'))?)
    }

    /// Checks the values, once the flags have had their say.
    pub fn validate(&self) -> anyhow::Result<()> {
        let Lengths { games, max_minutes } = self.generation;
        ensure!(
            self.threads.is_none_or(|threads| threads.get() <= 1024),
            "threads must be at most 1024"
        );
        ensure!(games != Some(0), "[generation]: games must be at least 1");
        ensure!(max_minutes > 0, "[generation]: max_minutes must be at least 1");
        self.selfplay.validate().context("[selfplay]")?;
        self.teacher.validate().context("[teacher]")?;
        self.train.validate().context("[train]")?;
        self.gate.validate().context("[gate]")
    }

    /// Makes every stage so small that a generation takes seconds, and proves only the plumbing.
    pub fn shrink(&mut self) {
        self.generation.games = Some(12);
        self.selfplay.nodes = self.selfplay.nodes.min(200);
        self.selfplay.neighbours = self.selfplay.neighbours.min(10);
        self.selfplay.sampled_share = self.selfplay.sampled_share.min(0.5);
        self.teacher.nodes = self.teacher.nodes.min(2_000);
        self.train.batch = self.train.batch.min(256);
        self.gate.nodes = self.gate.nodes.min(300);
        self.gate.max_games = Some(24);
        self.gate.check_share = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The template with the `#` taken off the lines that start with `marker`.
    fn uncommented(markers: &[&str]) -> Config {
        let line = |line: &'static str| {
            markers.iter().find_map(|marker| line.strip_prefix(marker)).unwrap_or(line)
        };
        Config::parse(&TEMPLATE.lines().map(line).collect::<Vec<_>>().join("\n")).unwrap()
    }

    #[test]
    fn the_template_shows_the_defaults() {
        assert_eq!(uncommented(&[]), Config::default());
        assert_eq!(uncommented(&["# "]), Config::default());
    }

    #[test]
    fn the_template_shows_every_key() {
        let full = uncommented(&["# ", "#e.g. "]);
        full.validate().unwrap();
        let json = serde_json::to_value(&full).unwrap();
        for (name, value) in json.as_object().unwrap() {
            let keys =
                value.as_object().map_or(vec![(name, value)], |table| table.iter().collect());
            for (key, value) in keys {
                let shown = TEMPLATE.contains(&format!(" {key} = "))
                    || TEMPLATE.contains(&format!(".{key}]]"));
                assert!(shown && !value.is_null(), "{name}: {key}");
            }
        }
    }

    #[test]
    fn an_unknown_key_is_an_error_that_names_its_line() {
        let error =
            Config::parse("\u{feff}threads = 2\r\n[gate]\r\nnode = 5\r\n").unwrap_err().to_string();
        assert!(error.contains("line 3") && error.contains("unknown field `node`"), "{error}");
    }

    #[test]
    fn an_impossible_value_is_named_with_its_table() {
        let error = Config::parse("[train]\ndecided_share = 1.5").unwrap().validate().unwrap_err();
        assert_eq!(format!("{error:#}"), "[train]: decided_share must be from 0 to 1");
    }
}
