use std::collections::HashSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use yonabe_records::EvaluatorId;
use yonabe_stage::InvalidSetting;
use yonabe_usi::EngineOption;

/// The `[gate]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Nodes a move in the test that decides a promotion, and in anchor games.
    pub nodes: u64,
    /// Caps the test below its rung's own cap.
    pub max_games: Option<u32>,
    /// Nodes a move in the longer check: about what the site's visitors face.
    pub visitor_nodes: u64,
    /// The share of the run's time that longer checks may take.
    pub check_share: f64,
    /// The share of the run's time that anchor games may take.
    pub anchor_share: f64,
    /// A file of openings to use in place of made ones.
    pub openings: Option<PathBuf>,
    /// Outside engines that champions are rated against.
    pub anchors: Vec<OutsideAnchor>,
}

/// A USI engine at a fixed strength.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutsideAnchor {
    /// Its name in the ratings. An anchor whose strength changes needs a new one.
    pub name: String,
    /// The command that starts it.
    pub command: String,
    /// Its options, each `NAME=VALUE`.
    #[serde(default)]
    pub options: Vec<EngineOption>,
    /// Its nodes a move.
    pub nodes: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            nodes: 2_000,
            max_games: None,
            visitor_nodes: 50_000,
            check_share: 0.05,
            anchor_share: 0.08,
            openings: None,
            anchors: Vec::new(),
        }
    }
}

impl Settings {
    /// Names the first setting that cannot work.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let is_nodes = |nodes: u64| (1..=1_000_000_000).contains(&nodes);
        let mut names = HashSet::new();
        let is_named = |OutsideAnchor { name, .. }: &OutsideAnchor| {
            !name.is_empty() && name.parse::<EvaluatorId>().is_err() && names.insert(name.clone())
        };
        let (check, nodes) = (InvalidSetting::unless, "from 1 to 1000000000");
        check(is_nodes(self.nodes), "nodes", nodes)?;
        check(self.max_games.is_none_or(|games| games >= 2), "max_games", "at least 2")?;
        check(is_nodes(self.visitor_nodes), "visitor_nodes", nodes)?;
        InvalidSetting::unless_share(self.check_share, "check_share")?;
        InvalidSetting::unless_share(self.anchor_share, "anchor_share")?;
        check(
            self.anchors.iter().all(is_named),
            "anchors.name",
            "a name that no other player has",
        )?;
        check(self.anchors.iter().all(|anchor| is_nodes(anchor.nodes)), "anchors.nodes", nodes)
    }
}
