//! A shogi engine: rules, NNUE evaluation, search and USI.
//!
//! It runs in a browser as well, so a search takes its clock and its stop check from a [`Host`],
//! leaves threads to its caller, and can be run in slices.

mod board;
mod book;
mod eval;
mod level;
mod load;
mod mate;
mod nnue;
pub mod policy;
mod search;
#[cfg(test)]
mod testing;
mod types;
#[cfg(not(target_family = "wasm"))]
pub mod usi;

pub use board::{
    DeclarationRule, Editor, Game, GameError, IllegalMove, PackedSfen, Placed, Position,
    PositionError, Repetition,
};
pub use book::text::BookError;
pub use book::{Book, BookMove};
pub use eval::Evaluator;
pub use level::Level;
pub use load::LoadError;
pub use mate::{MateSolver, Solution};
pub use nnue::{
    Activation, Aligned, Encoded, Features, Layer, Net, NetError, NetFormat, ParseSimdError, Scale,
    Shape, ShapeError, Simd, Threats, Weights,
};
pub use search::{
    Bound, Clock, Host, Info, Limits, Parameter, Parameters, Report, Searcher, Stopwatch, TimeLimit,
};
use types::Bitboard;
pub use types::{
    Centipawns, Choice, Color, Hand, Move, MoveList, Nodes, ParseMoveError, Piece, PieceKind,
    Score, Square,
};
