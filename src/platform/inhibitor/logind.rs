//! Staying awake on Linux, through logind's and GNOME's own clients. They spare us a D-Bus library.

use std::io::Read;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, bail};
use yonabe_stage::ProcessGroup;

/// A client holds its lock while this runs. It says that it has begun, and waits for ever.
const HOLDER: [&str; 3] = ["/bin/sh", "-c", "echo; read _"];

/// Keeps the machine from being suspended, until it is dropped or this process dies.
pub struct Inhibitor {
    _locks: Vec<Lock>,
}

impl Inhibitor {
    pub fn take(reason: &str) -> anyhow::Result<Self> {
        // A lock on `idle` would keep the screen on and unlocked as well.
        let logind = ["--what=sleep", "--mode=block", "--who=yonabe", "--why", reason];
        let mut locks = vec![Lock::take("systemd-inhibit", &logind)?];
        // Before systemd 257, logind lets the desktop override its own user's locks.
        if std::env::var("XDG_CURRENT_DESKTOP").is_ok_and(|desktop| desktop.contains("GNOME")) {
            let gnome = ["--inhibit", "suspend", "--app-id", "yonabe", "--reason", reason];
            locks.push(Lock::take("gnome-session-inhibit", &gnome)?);
        }
        Ok(Self { _locks: locks })
    }
}

struct Lock {
    group: ProcessGroup,
    client: Child,
}

impl Lock {
    fn take(program: &str, arguments: &[&str]) -> anyhow::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).args(HOLDER);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (group, client) =
            ProcessGroup::spawn(&mut command).with_context(|| format!("cannot run {program}"))?;
        let mut lock = Self { group, client };
        let Child { stdout, stderr, .. } = &mut lock.client;
        if stdout.as_mut().expect("stdout is piped").read_exact(&mut [0]).is_err() {
            let mut cause = String::new();
            stderr.as_mut().expect("stderr is piped").read_to_string(&mut cause)?;
            bail!("{program} says: {}", cause.trim().trim_end_matches('.'));
        }
        Ok(lock)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.group.kill();
        // This only collects a process that has just been killed.
        let _ = self.client.wait();
    }
}
