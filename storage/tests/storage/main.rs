//! Shards, notations and the run directory, through the crate's public face.

mod catalogue;
mod codec;
mod crash;
mod directory;
mod notation;
mod samples;
