use serde::{Deserialize, Serialize};
use yonabe_stage::InvalidSetting;

/// How an opening book is built.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The most positions that it has. Visitors download about 130 bytes for each.
    pub positions: usize,
    /// The teacher's nodes for each move that is considered.
    pub nodes: u64,
    /// The games that a move needs behind it. Those that the run lacks are played.
    pub games: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { positions: 600, nodes: 50_000, games: 12 }
    }
}

impl Settings {
    /// Names the first setting that cannot work.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let check = InvalidSetting::unless;
        check((1..=1_000_000).contains(&self.positions), "positions", "from 1 to 1000000")?;
        check(self.nodes > 0, "nodes", "at least 1")?;
        check((1..=10_000).contains(&self.games), "games", "from 1 to 10000")
    }
}
