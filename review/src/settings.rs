use serde::{Deserialize, Serialize};
use yonabe_stage::InvalidSetting;

/// How games are reviewed, and what the run makes of that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The teacher's nodes for each position. To see the engine's mistakes it needs more than that.
    pub nodes: u64,
    /// A move that gives away this much of the win rate is a blunder.
    pub blunder_loss: f64,
    /// The share of self-play games that start where a blunder was made.
    pub selfplay_share: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { nodes: 200_000, blunder_loss: 0.1, selfplay_share: 0.05 }
    }
}

impl Settings {
    /// Names the first setting that cannot work.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let is_loss = self.blunder_loss > 0.0 && self.blunder_loss <= 1.0;
        InvalidSetting::unless(self.nodes > 0, "nodes", "at least 1")?;
        InvalidSetting::unless(is_loss, "blunder_loss", "above 0 and at most 1")?;
        InvalidSetting::unless_share(self.selfplay_share, "selfplay_share")
    }
}
