//! The user's own games, as they were reviewed.

use serde::Serialize;
use yonabe_storage::{Mark, Result, Review, ReviewEntry, ReviewedMove, Timestamp};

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
    /// The moves that have a blunder.
    pub marked: usize,
    /// How many of those the run learns from.
    pub blunders: usize,
}

impl ReviewList {
    pub fn load(source: Source) -> Result<Self> {
        let row = |ReviewEntry { id, time, review }| {
            let marked = blunders(&review).len();
            let Review { file, ending, moves, blunders, .. } = review;
            ReviewRow {
                id,
                time,
                file,
                ending,
                moves: moves.len(),
                marked,
                blunders: blunders.len(),
            }
        };
        let reviews = source.show(source.catalogue.reviews_until(u32::MAX, LISTED)?);
        Ok(Self { reviews: reviews.into_iter().map(row).collect() })
    }
}

#[derive(Serialize)]
pub struct ReviewView {
    #[serde(flatten)]
    pub entry: ReviewEntry,
    /// The line that it proposed, unless that has been removed.
    pub line: Option<u32>,
}

pub fn review(source: Source, number: u32) -> Result<Option<ReviewView>> {
    let entry = source.catalogue.reviews_until(number, 1)?.pop().filter(|it| it.id == number);
    let line =
        source.catalogue.lines()?.iter().find(|it| it.review == Some(number)).map(|it| it.id);
    Ok(source.show(entry).map(|entry| ReviewView { entry, line }))
}

/// A move at which the game's move is a blunder, or the engine's choice, or both.
pub struct MarkedMove<'a> {
    /// From 1.
    pub number: usize,
    pub turn: &'a ReviewedMove,
    /// The share of the win rate that the worse of the two gives away.
    pub loss: f64,
}

/// The worst first. The list of reviews, a review's list and its badges all count these.
pub fn blunders(review: &Review) -> Vec<MarkedMove<'_>> {
    let mut marked: Vec<_> = (1..)
        .zip(&review.moves)
        .filter_map(|(number, turn)| Some(MarkedMove { number, turn, loss: worst_loss(turn)? }))
        .collect();
    marked.sort_by(|a, b| b.loss.total_cmp(&a.loss));
    marked
}

/// `None` unless the move has a blunder.
pub fn worst_loss(turn: &ReviewedMove) -> Option<f64> {
    let losses = [(Mark::GameBlunder, turn.played_loss), (Mark::Blunder, turn.engine_loss)];
    losses.iter().filter(|it| turn.marks.contains(&it.0)).filter_map(|it| it.1).reduce(f64::max)
}
