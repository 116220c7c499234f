//! Linux and macOS.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tokio::signal::unix::{Signal, SignalKind, signal};

const NICENESS: libc::c_int = 10;

/// Holds for the threads and processes that are started afterwards.
#[allow(unsafe_code)]
pub fn lower_priority() -> io::Result<()> {
    // SAFETY: these calls touch no memory.
    let done = unsafe {
        libc::getpriority(libc::PRIO_PROCESS, 0) >= NICENESS
            || libc::setpriority(libc::PRIO_PROCESS, 0, NICENESS) == 0
    };
    if done { Ok(()) } else { Err(io::Error::last_os_error()) }
}

pub fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
}

/// Requests to stop: Ctrl-C and SIGTERM.
pub struct Signals([Signal; 2]);

impl Signals {
    pub fn new() -> io::Result<Self> {
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    /// From now on, the process outlives its terminal.
    pub fn ignore_hangups(&self) -> io::Result<()> {
        // The handler stays when the stream is dropped.
        signal(SignalKind::hangup()).map(drop)
    }

    pub async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

/// Whether the user's language is Japanese.
pub fn prefers_japanese() -> bool {
    let set = |name| std::env::var(name).ok().filter(|locale| !locale.is_empty());
    ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .find_map(set)
        .is_some_and(|it| it.starts_with("ja"))
}

/// No terminal here closes with the program that was clicked on.
pub fn has_own_window() -> bool {
    false
}

/// A service here is given no terminal to leave.
pub fn leave_console() {}

/// No click freezes a terminal here.
pub fn keep_console_flowing() {}

pub fn restore_console() {}
