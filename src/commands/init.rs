//! `yonabe init`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};

use anyhow::{Context, bail};

use super::Place;
use crate::config::{Config, TEMPLATE};
use crate::output::console::say;

/// Write a commented configuration file
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
}

pub fn run(Args { place: Place { dir } }: Args) -> anyhow::Result<()> {
    let path = Config::path(&dir);
    fs::create_dir_all(&dir).with_context(|| format!("cannot create {}", dir.display()))?;
    match File::create_new(&path).and_then(|mut file| file.write_all(TEMPLATE.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} is there already; edit it, or move it away for a new one", path.display())
        }
        written => written.with_context(|| format!("cannot write {}", path.display()))?,
    }
    say!("Wrote {}. Name a teacher there, then start `yonabe run`.", path.display());
    Ok(())
}
