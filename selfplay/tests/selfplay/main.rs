//! Tests of the referee, the openings and self-play, through the crate's public face.

mod clocks;
mod lines;
mod openings;
mod published_cases;
mod referee;
mod support;
mod unit;
