//! Each stage does its work on a generation and returns its outcome. None knows what follows it.

pub mod anchors;
pub mod gate;
pub mod publish;
pub mod relabel;
pub mod selfplay;
pub mod train;
