//! Shards and notations, through the crate's public face.

mod codec;
mod first_format;
mod notation;
mod reading;
mod samples;
