//! Everything that differs between operating systems.

pub(crate) use system::{confine, kill_descendants};

#[cfg(unix)]
#[allow(unsafe_code)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    /// Gives the child a process group of its own, which a terminal's Ctrl-C does not reach.
    ///
    /// On Linux the child also dies when the *thread* that spawns it ends, for whatever reason.
    pub fn confine(command: &mut Command) {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        die_with_spawner(command);
    }

    #[cfg(target_os = "linux")]
    fn die_with_spawner(command: &mut Command) {
        let parent = std::process::id();
        let ask_for_signal = move || {
            // SAFETY: this request takes a signal number and touches no memory.
            if unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) } != 0 {
                return Err(std::io::Error::last_os_error());
            }
            // A parent that died before the request sends no signal.
            if std::os::unix::process::parent_id() != parent {
                return Err(std::io::ErrorKind::BrokenPipe.into());
            }
            Ok(())
        };
        // SAFETY: the closure makes two system calls and neither allocates nor locks.
        unsafe { command.pre_exec(ask_for_signal) };
    }

    /// Kills what the child started, such as the engine behind a wrapper script.
    ///
    /// The child must not have been waited for: until then its id cannot be reused.
    pub fn kill_descendants(child: &Child) {
        // SAFETY: sending a signal touches no memory.
        unsafe { libc::killpg(child.id().cast_signed(), libc::SIGKILL) };
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    /// Gives the child a process group of its own, which a console's Ctrl-C does not reach.
    pub fn confine(command: &mut Command) {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    }

    /// Windows cannot kill a process group. Descendants leave when their input closes.
    pub fn kill_descendants(_child: &Child) {}
}
