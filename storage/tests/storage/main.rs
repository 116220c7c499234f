//! Shards, notations and the run directory, through the crate's public face.

mod catalogue;
mod codec;
mod crash;
mod directory;
mod helm;
mod notation;
mod pruning;
mod samples;
