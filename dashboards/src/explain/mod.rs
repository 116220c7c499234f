//! From stored facts to sentences, in both languages. Commands and settings are in backticks.

pub mod game;
pub mod line;
pub mod night;
pub mod probe;
pub mod problem;
pub mod stage;
pub mod stall;
pub mod verdict;
