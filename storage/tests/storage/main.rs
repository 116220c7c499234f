//! Shards, notations and the run directory, through the crate's public face.

mod codec;
mod notation;
mod samples;
