//! The two programs, as their users run them.

mod daemon;
mod disk;
mod doctor;
mod engine;
mod hosts;
mod kills;
mod learning;
#[allow(dead_code)]
#[path = "../../usi/tests/usi/mock.rs"]
mod mock;
mod nets;
mod publishing;
mod run;
#[cfg(target_os = "linux")]
mod soak;
mod steering;
mod support;
mod teachers;
mod tools;
