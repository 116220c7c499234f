//! A shogi engine: rules, NNUE evaluation, search and USI.

#![allow(dead_code, unused_imports)]

mod board;
#[cfg(test)]
mod testing;
mod types;

pub use board::{Game, GameError, IllegalMove, PackedSfen, Position, PositionError, Repetition};
pub use types::{
    Bitboard, Centipawns, Choice, Color, Hand, Move, MoveList, Nodes, ParseMoveError, Piece,
    PieceKind, Score, Square,
};
