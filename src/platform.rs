//! Everything that differs between operating systems.

pub use system::{Signals, is_program, lower_priority};

/// Hands freed memory back to the system. Only glibc keeps much of it: some 200 MB after a while.
#[allow(unsafe_code)]
pub fn release_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[cfg(unix)]
mod system {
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
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::RawHandle;
    use std::path::Path;

    use tokio::signal::windows::{CtrlC, ctrl_c};

    const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;

    /// Holds for the processes that are started afterwards too.
    #[allow(unsafe_code)]
    pub fn lower_priority() -> io::Result<()> {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            fn GetCurrentProcess() -> RawHandle;
            fn SetPriorityClass(process: RawHandle, class: u32) -> i32;
        }
        // SAFETY: a process's handle to itself is always valid.
        let done = unsafe { SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS) };
        if done != 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    pub fn is_program(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        ["exe", "bat", "cmd"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// Requests to stop: Ctrl-C.
    pub struct Signals(CtrlC);

    impl Signals {
        pub fn new() -> io::Result<Self> {
            ctrl_c().map(Self)
        }

        /// Windows lets no process outlive its console.
        pub fn ignore_hangups(&self) -> io::Result<()> {
            Ok(())
        }

        pub async fn next(&mut self) {
            self.0.recv().await;
        }
    }
}
