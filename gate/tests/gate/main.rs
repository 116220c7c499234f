//! The gate, through its public face.

mod anchors;
mod counting;
mod executor;
#[cfg(unix)]
mod faults;
mod fixtures;
mod matches;
mod nets;
mod opponents;
mod probes;
mod ratings;
mod run;
mod simulation;
mod statistics;
mod verdicts;
