//! `yonabe init`.

mod questions;

use anyhow::{Context, ensure};
use yonabe_stage::files::write_new;

use super::{Place, USUAL_DIR};
use crate::config::{Config, TEMPLATE};
use crate::output::console::say;
use crate::output::prompt::{Prompt, has_terminal, pick};

/// Write a commented configuration file, after a few questions if there is a terminal
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Ask nothing, and leave every setting at its default
    #[arg(long)]
    defaults: bool,
}

pub fn run(Args { place: Place { dir }, defaults }: Args) -> anyhow::Result<()> {
    let path = Config::path(&dir);
    let shown = path.display();
    ensure!(!path.exists(), "{shown} is there already; edit it, or move it away for a new one");
    if defaults || !has_terminal() {
        write_new(&path, TEMPLATE.as_bytes())?;
        say!("Wrote {shown}. Name a teacher there, then start `yonabe run`.");
        return Ok(());
    }
    let settings = Prompt::at_terminal(questions::ask).context("nothing was written")?;
    write_new(&path, settings.as_bytes())?;
    let flag = if dir.as_os_str() == USUAL_DIR {
        "".into()
    } else {
        format!(" --dir \"{}\"", dir.display())
    };
    let next = pick(
        format!("Wrote {shown}. `yonabe doctor{flag}` tries it, and `yonabe run{flag}` starts."),
        format!(
            "{shown} に保存しました。`yonabe doctor{flag}` で確認し、`yonabe run{flag}` で始められます。"
        ),
    );
    say!("\n{next}");
    Ok(())
}
