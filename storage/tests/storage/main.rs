//! Shards, notations and the run directory, through the crate's public face.

mod catalogue;
mod codec;
mod crash;
mod directory;
mod first_format;
mod helm;
mod import;
mod notation;
mod pruning;
mod reading;
mod samples;
