//! The rules of shogi.

mod attack_map;
pub(crate) mod attacks;
mod checks;
mod coverage;
mod declaration;
mod editor;
mod exchange;
mod game;
mod legality;
mod mate_in_one;
mod move_set;
mod movegen;
mod packed;
mod position;
mod setup;
mod sfen;
#[cfg(test)]
mod tests;
pub(crate) mod zobrist;

pub(crate) use attack_map::AttackMap;
pub(crate) use coverage::Coverage;
pub use declaration::DeclarationRule;
pub use editor::{Editor, Placed};
pub use game::{Game, GameError, IllegalMove, Repetition};
pub(crate) use legality::CheckSquares;
pub(crate) use move_set::MoveSet;
pub(crate) use movegen::NonPromotions;
pub use packed::PackedSfen;
pub(crate) use position::Movers;
pub use position::Position;
pub use setup::PositionError;
