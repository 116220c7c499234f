//! Everything that differs between operating systems.

#[cfg_attr(any(windows, target_os = "macos"), path = "inhibitor/power_request.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "inhibitor/logind.rs")]
mod inhibitor;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use self::inhibitor::Inhibitor;
pub use self::system::{
    Signals, has_own_window, is_program, keep_console_flowing, leave_console, lower_priority,
    prefers_japanese, restore_console,
};

/// Hands freed memory back to the system. Only glibc keeps much of it: some 200 MB after a while.
#[allow(unsafe_code)]
pub fn release_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}
