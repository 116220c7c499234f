//! What each page shows, gathered from the catalogue. The JSON is these structures as they are.

mod game;
mod generation;
mod lists;
mod overview;
mod reviews;
mod stall;

pub use game::{GameRow, GameView};
pub use generation::{GenerationView, MatchView};
pub use lists::{EventList, GenerationList, GenerationRow, NetList, NetRow, offered_net};
pub use overview::{Now, Overview, PlacedRating};
pub use reviews::{ReviewList, review};
