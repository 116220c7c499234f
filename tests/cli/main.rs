//! The two programs, as their users run them.

#[cfg(target_os = "linux")]
mod awake;
mod book;
#[cfg(unix)]
mod cluster;
mod daemon;
mod disk;
mod doctor;
mod engine;
mod exchange;
mod first_steps;
mod gpu;
mod hosts;
mod kills;
mod learning;
mod lines;
#[cfg(unix)]
mod mending;
#[allow(dead_code)]
#[path = "../../usi/tests/usi/mock.rs"]
mod mock;
mod nets;
mod nights;
mod publishing;
mod released;
#[cfg_attr(windows, allow(dead_code, unused_imports))]
mod review;
mod run;
#[cfg(target_os = "linux")]
mod service;
#[cfg(target_os = "linux")]
mod slurm;
#[cfg(target_os = "linux")]
mod soak;
mod sources;
mod steering;
mod support;
mod teachers;
mod tools;
#[cfg(windows)]
mod windows;
