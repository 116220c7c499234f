//! A systemd user unit.

use std::path::{Path, PathBuf};

use super::{Manager, Service, Tool, copied_variables};

const UNIT: &str = "yonabe.service";

pub(super) struct Systemd(PathBuf);

impl Systemd {
    pub(super) fn new(config: &Path) -> Self {
        Self(config.join("systemd/user").join(UNIT))
    }
}

impl Manager for Systemd {
    fn file(&self) -> &Path {
        &self.0
    }

    fn define(&self, Service { program, dir, here, environment }: &Service) -> String {
        // The colon keeps `$` from being expanded.
        let (program, dir) = (quote(&format!(":{program}")), quote(dir));
        let here = here.replace('%', "%%");
        let assign = |(name, value): &(String, String)| {
            format!("Environment={}\n", quote(&format!("{name}={value}")))
        };
        let environment: String = environment.iter().map(assign).collect();
        format!(
            "\
# Written by `yonabe service install`. `systemctl --user edit yonabe` makes changes that last.

[Unit]
Description=yonabe, training a shogi net

[Service]
ExecStart={program} run --dir {dir}
WorkingDirectory={here}
{environment}\
# It retries by itself for hours before it fails. After `yonabe stop` it stays stopped.
Restart=on-failure
RestartSec=10min
# Only the daemon hears the request to stop, so that it does not take its teachers for crashed.
KillMode=mixed
# It may take a minute to send its last net.
TimeoutStopSec=90
# Niceness counts only within a unit, so the unit as a whole has to give way too.
CPUWeight=10
IOSchedulingClass=idle

[Install]
WantedBy=default.target
"
        )
    }

    fn start(&self, _: &Service, tool: Tool) -> anyhow::Result<()> {
        tool("systemctl", &["--user", "daemon-reload"])?;
        tool("systemctl", &["--user", "enable", UNIT])?;
        // Unlike `start`, this does not wait out the delay after a failure.
        tool("systemctl", &["--user", "restart", UNIT]).map(drop)
    }

    fn forget(&self, tool: Tool) -> anyhow::Result<()> {
        tool("systemctl", &["--user", "disable", "--now", UNIT]).map(drop)
    }

    fn advice(&self, service: &Service) -> Vec<String> {
        let linger = "To keep it running after you log out, run `loginctl enable-linger`.";
        vec![copied_variables(service), linger.into()]
    }
}

fn quote(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%"))
}
