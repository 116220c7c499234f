//! Staying awake on Windows and macOS.

/// Keeps the machine from falling asleep when idle, until it is dropped or this process dies.
/// On Windows it belongs to the thread that took it, which has to drop it too.
pub struct Inhibitor {
    _request: keepawake::KeepAwake,
}

impl Inhibitor {
    pub fn take(reason: &str) -> anyhow::Result<Self> {
        Ok(Self { _request: keepawake::Builder::default().idle(true).reason(reason).create()? })
    }
}
