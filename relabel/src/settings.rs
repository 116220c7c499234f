//! Who teaches, and which labels they give.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use yonabe_engine::Nodes;
use yonabe_stage::InvalidSetting;
use yonabe_usi::{EngineOption, EngineSpec, Go};

/// For equal teacher time, many shallow labels make a stronger net than a few deep ones.
const OUTSIDE_DEPTH: u8 = 1;
/// Beside static labels, a search has to see what they cannot.
const DISPUTE_DEPTH: u8 = 4;
/// The built-in teacher has the champion's own evaluation, so depth is all that it has to teach.
const BUILT_IN_DEPTH: u8 = 3;
pub(crate) const MAX_DEPTH: u8 = 64;

/// The teacher, and the labels that it is asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// A net file or a USI engine. Without one, the champion's own search teaches.
    pub command: Option<String>,
    /// `NAME=VALUE` for that engine, sent after the safe defaults.
    pub options: Vec<EngineOption>,
    /// Whether to use the engine's static evaluation, if it has one.
    pub static_labels: bool,
    /// Whether half of those are of the position's mirror image.
    pub mirror: bool,
    /// The share of played positions that are searched even so, the most disputed first. Unless
    /// set, it is none until [`Pool::prepare`](crate::Pool::prepare) says otherwise.
    pub search_share: Option<f64>,
    /// How deep a search goes, if not as deep as suits the teacher.
    pub depth: Option<u8>,
    /// The most nodes that one search may take.
    pub nodes: u64,
    /// How long an engine may take over any one reply.
    pub timeout_seconds: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            command: None,
            options: Vec::new(),
            static_labels: true,
            mirror: true,
            search_share: None,
            depth: None,
            nodes: 100_000,
            timeout_seconds: 60,
        }
    }
}

impl Settings {
    /// Names the first setting that cannot work.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let check = InvalidSetting::unless;
        let has_taker = self.command.is_some() || self.options.is_empty();
        check(has_taker, "options", "empty without a `command`: the built-in teacher has none")?;
        InvalidSetting::unless_share(self.searched_share(), "search_share")?;
        check(
            self.depth.is_none_or(|depth| (1..=MAX_DEPTH).contains(&depth)),
            "depth",
            "from 1 to 64",
        )?;
        check(self.nodes > 0, "nodes", "at least 1")?;
        check(self.timeout_seconds > 0, "timeout_seconds", "at least 1")
    }

    pub(crate) fn spec(&self) -> Option<EngineSpec> {
        Some(EngineSpec { command: self.command.clone()?, options: self.options.clone() })
    }

    pub(crate) fn searched_share(&self) -> f64 {
        self.search_share.unwrap_or(0.0)
    }

    pub(crate) fn search_depth(&self, has_static_labels: bool) -> u8 {
        self.depth.unwrap_or(match self.command {
            None => BUILT_IN_DEPTH,
            Some(_) if has_static_labels => DISPUTE_DEPTH,
            Some(_) => OUTSIDE_DEPTH,
        })
    }

    pub(crate) fn go(&self, has_static_labels: bool) -> Go {
        let depth = Some(self.search_depth(has_static_labels));
        Go::Effort { depth, nodes: Some(Nodes(self.nodes)) }
    }

    pub(crate) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.into())
    }
}
