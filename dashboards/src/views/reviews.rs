//! The user's own games, as they were reviewed.

use serde::Serialize;
use yonabe_storage::{Result, Review, ReviewEntry, Timestamp};

use crate::source::Source;

const LISTED: u32 = 100;

#[derive(Serialize)]
pub struct ReviewList {
    /// Newest first.
    pub reviews: Vec<ReviewRow>,
}

#[derive(Serialize)]
pub struct ReviewRow {
    pub id: u32,
    pub time: Timestamp,
    pub file: String,
    pub ending: String,
    pub moves: usize,
    pub blunders: usize,
}

impl ReviewList {
    pub fn load(source: Source) -> Result<Self> {
        let row = |ReviewEntry { id, time, review }| {
            let Review { file, ending, moves, blunders, .. } = review;
            ReviewRow { id, time, file, ending, moves: moves.len(), blunders: blunders.len() }
        };
        Ok(Self {
            reviews: source
                .catalogue
                .reviews_until(u32::MAX, LISTED)?
                .into_iter()
                .map(row)
                .collect(),
        })
    }
}

pub fn review(source: Source, number: u32) -> Result<Option<ReviewEntry>> {
    let mut entry = source.catalogue.reviews_until(number, 1)?.pop().filter(|it| it.id == number);
    if let Some(ReviewEntry { review: Review { players, teacher, .. }, .. }) = &mut entry {
        players.iter_mut().chain([teacher]).for_each(|name| source.screen(name));
    }
    Ok(entry)
}
