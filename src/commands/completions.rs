//! `yonabe completions`.

use clap_complete::Shell;

use crate::output::console::say;

pub fn run(shell: Shell, mut command: clap::Command) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "yonabe", &mut script);
    say!("{}", String::from_utf8(script)?.trim_end());
    Ok(())
}
