//! The gate, through its public face.

mod ratings;
mod simulation;
mod statistics;
