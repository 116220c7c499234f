//! Referees shogi games between two players, and picks training positions from them.
//!
//! - [`play`] runs one game between two [`Player`]s under [`Rules`]. Self-play and matches share it.
//! - [`Openings`] makes the positions that games start from; [`OpeningFile`] reads the user's own.
//! - A [`Line`] fans one opening out into many.
//! - [`play_unit`] turns a [`Unit`] of self-play into one shard of games and unlabelled positions.

mod control;
mod openings;
mod player;
mod referee;
mod rules;
mod unit;

pub use control::{Control, ControlError};
pub use openings::{
    Line, LineError, OpeningError, OpeningFile, OpeningFileError, OpeningUse, Openings,
};
pub use player::{Decision, OwnPlayer, Player, PlayerError, Turn};
pub use referee::play;
pub use rules::{Adjudication, Rules};
pub use unit::{DECIDED_LEAD, Focus, Settings, Starts, Unit, UnitError, play_unit};
