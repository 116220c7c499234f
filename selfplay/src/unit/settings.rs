//! What the user can set about self-play.

use serde::{Deserialize, Serialize};
use yonabe_stage::InvalidSetting;

use crate::Rules;

/// How self-play games are played, and which of their positions are kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Nodes searched for each move. Labels come from the teacher, so games can be cheap.
    pub nodes: u64,
    /// The share of moves that are made at random.
    pub random_move_share: f64,
    /// A game of this many moves is drawn.
    pub max_plies: u16,
    /// The share of games that are never adjudicated, and so are rich in decided positions.
    pub played_out_share: f64,
    /// The chance that a played position is kept.
    pub sampled_share: f64,
    /// How many of the positions that its search evaluated are kept with each of those.
    pub neighbours: u16,
    /// Up to how many pieces of a neighbour are moved at random, for variety.
    pub scatter: u8,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            nodes: 400,
            random_move_share: 0.03,
            max_plies: Rules::DEFAULT_MAX_PLIES,
            played_out_share: 0.8,
            sampled_share: 1.0,
            neighbours: 60,
            scatter: 24,
        }
    }
}

impl Settings {
    /// Names the first setting that cannot work.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let check = InvalidSetting::unless;
        check((1..=100_000_000).contains(&self.nodes), "nodes", "from 1 to 100000000")?;
        InvalidSetting::unless_share(self.random_move_share, "random_move_share")?;
        check((32..=10_000).contains(&self.max_plies), "max_plies", "from 32 to 10000")?;
        InvalidSetting::unless_share(self.played_out_share, "played_out_share")?;
        let samples_some = self.sampled_share > 0.0 && self.sampled_share <= 1.0;
        check(samples_some, "sampled_share", "above 0 and at most 1")?;
        check(self.neighbours <= 1000, "neighbours", "at most 1000")
    }
}
