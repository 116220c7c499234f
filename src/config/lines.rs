//! The `[lines]` table.

use serde::{Deserialize, Serialize};
use yonabe_stage::InvalidSetting;

/// How the run works on opening lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LineSettings {
    /// The most of self-play that all lines get together.
    pub selfplay_share: f64,
    /// The share of the run's time that may go to looking for weak lines.
    pub search_share: f64,
    /// The games that score a champion in a line.
    pub games: u32,
    /// The bouts against the teacher that measure a slide.
    pub bouts: u32,
    /// Whether the teacher's defences go in the book.
    pub book: bool,
}

impl Default for LineSettings {
    fn default() -> Self {
        Self { selfplay_share: 0.3, search_share: 0.03, games: 200, bouts: 96, book: true }
    }
}

impl LineSettings {
    pub(super) fn validate(&self) -> Result<(), InvalidSetting> {
        InvalidSetting::unless_share(self.selfplay_share, "selfplay_share")?;
        InvalidSetting::unless_share(self.search_share, "search_share")?;
        InvalidSetting::unless((2..=100_000).contains(&self.games), "games", "from 2 to 100000")?;
        InvalidSetting::unless((8..=10_000).contains(&self.bouts), "bouts", "from 8 to 10000")
    }
}
