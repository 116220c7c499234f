//! One module for each subcommand, with its `Args` and its `run`.

pub mod bench;
pub mod book;
pub mod by_hand;
pub mod completions;
pub mod doctor;
pub mod export;
pub mod import;
pub mod init;
pub mod line;
pub mod net;
pub mod play_match;
pub mod publish;
pub mod report;
pub mod review;
pub mod run;
pub mod serve;
pub mod service;
pub mod sources;
pub mod sprt;
pub mod status;
pub mod steer;
pub mod tune;
pub mod verify;
pub mod work;

use std::path::PathBuf;

/// Where a run is, unless `--dir` says otherwise.
pub const USUAL_DIR: &str = "yonabe-run";

// The flag that every command on a run takes.
#[derive(Debug, clap::Args)]
pub struct Place {
    /// The run's directory
    #[arg(long, value_name = "DIR", default_value = USUAL_DIR)]
    dir: PathBuf,
}
