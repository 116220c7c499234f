use serde::Serialize;
use yonabe_engine::Color;

use crate::{Ending, LabelKind, Shard};

/// What is in one shard, or in many together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Games, whatever their ending.
    pub games: u64,
    /// Moves in those games.
    pub plies: u64,
    /// Games that Black won.
    pub black_wins: u64,
    /// Games that White won.
    pub white_wins: u64,
    /// Games that were drawn.
    pub draws: u64,
    /// Positions, labelled or not.
    pub records: u64,
    /// Positions with a static label.
    pub static_labels: u64,
    /// Positions with a search label.
    pub search_labels: u64,
}

impl Counts {
    /// Counts a shard's contents.
    pub fn of(shard: &Shard) -> Self {
        let (games, records) = (shard.games.len() as u64, shard.records.len() as u64);
        let mut counts = Self { games, records, ..Self::default() };
        for game in &shard.games {
            counts.plies += game.moves.len() as u64;
            match game.ending {
                Ending::Win { winner: Color::Black, .. } => counts.black_wins += 1,
                Ending::Win { winner: Color::White, .. } => counts.white_wins += 1,
                Ending::Draw(_) => counts.draws += 1,
                Ending::Fault(_) | Ending::Unfinished => {}
            }
        }
        for label in shard.records.iter().filter_map(|record| record.label) {
            match label.kind {
                LabelKind::Static => counts.static_labels += 1,
                LabelKind::Search => counts.search_labels += 1,
            }
        }
        counts
    }

    /// Positions with a label of either kind.
    pub const fn labels(&self) -> u64 {
        self.static_labels + self.search_labels
    }
}
