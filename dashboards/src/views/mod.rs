//! What each page shows, gathered from the catalogue. The JSON is these structures as they are.

pub mod game;
pub mod generation;
pub mod lines;
pub mod lists;
pub mod now;
pub mod overview;
pub mod reviews;
