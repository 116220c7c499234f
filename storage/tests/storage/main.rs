//! The run directory, through the crate's public face.

mod catalogue;
mod crash;
mod directory;
mod import;
mod lines;
mod live;
mod nights;
mod pruning;
mod samples;
#[path = "../../../records/tests/records/samples.rs"]
mod shards;
mod sweep;
