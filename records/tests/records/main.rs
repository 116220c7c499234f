//! Shards and notations, through the crate's public face.

mod codec;
mod endings;
mod first_format;
mod formats;
mod notation;
mod reading;
mod samples;
