use anyhow::Context;
use serde::{Deserialize, Serialize};
use yonabe_records::TeacherInfo;
use yonabe_storage::Generation;

use super::curriculum::Curriculum;
use super::lines::focus::Share;
use super::pace::{Costs, Size};

/// What is recorded with a generation. It names no local path, since dashboards show it.
#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) size: Size,
    /// What a game was expected to cost, if self-play has to keep to a deadline.
    pub(super) costs: Option<Costs>,
    pub(super) teacher: TeacherInfo,
    /// How many reviews there were, whose blunders some of its games start from.
    pub(super) reviews: u32,
    /// The lines that others start from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) lines: Vec<Share>,
    #[serde(flatten)]
    pub(super) curriculum: Curriculum,
}

impl Plan {
    pub(super) fn of(generation: &Generation) -> anyhow::Result<Self> {
        Self::deserialize(&generation.settings).context("its stored settings cannot be read")
    }
}
