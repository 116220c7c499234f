//! One module for each subcommand, with its `Args` and its `run`.

pub mod bench;
pub mod book;
pub mod by_hand;
pub mod completions;
pub mod doctor;
pub mod export;
pub mod import;
pub mod init;
pub mod net;
pub mod play_match;
pub mod publish;
pub mod report;
pub mod review;
pub mod run;
pub mod serve;
pub mod sources;
pub mod sprt;
pub mod status;
pub mod steer;
pub mod verify;
pub mod work;

use std::path::PathBuf;

use anyhow::bail;
use yonabe_records::NetId;
use yonabe_storage::Catalogue;

/// Anything shorter might be a command's name, or a generation's number.
const SHORTEST_ID: usize = 6;

// The flag that every command on a run takes.
#[derive(Debug, clap::Args)]
pub struct Place {
    /// The run's directory
    #[arg(long, value_name = "DIR", default_value = "yonabe-run")]
    dir: PathBuf,
}

/// The net whose id begins with `prefix`.
fn net_named(prefix: &str, catalogue: &Catalogue) -> anyhow::Result<NetId> {
    let mut nets = catalogue.nets()?;
    nets.retain(|net| net.id.to_string().starts_with(&prefix.to_lowercase()));
    match nets.as_slice() {
        [net] => Ok(net.id),
        [] => bail!("the run in {} has no net {prefix}", catalogue.store().dir().display()),
        several => bail!("{} nets begin with {prefix}; give more digits", several.len()),
    }
}
