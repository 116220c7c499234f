//! Children that cannot outlive us, which each operating system arranges in its own way.

pub use system::ProcessGroup;

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// Kills a child and all that it started, when told to or dropped, or when this process dies.
    ///
    /// The child joins the process group of a shell, which waits on a pipe from us. Our end closes
    /// however we end, and the shell then kills its group. A terminal's Ctrl-C does not reach it.
    #[derive(Debug)]
    pub struct ProcessGroup(Child);

    impl ProcessGroup {
        /// Starts `command` in a new group.
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", "read _; kill -s KILL 0"]).process_group(0);
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let group = Self(shell.spawn()?);
            let child = command.process_group(group.0.id().cast_signed()).spawn()?;
            Ok((group, child))
        }

        /// Kills them now.
        #[allow(unsafe_code)]
        pub fn kill(&mut self) {
            // SAFETY: sending a signal touches no memory. The id is still the group's, since the
            // shell has not been waited for.
            unsafe { libc::killpg(self.0.id().cast_signed(), libc::SIGKILL) };
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            self.kill();
            // This only collects a process that has just been killed.
            let _ = self.0.wait();
        }
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    /// Keeps a console's Ctrl-C from the child.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    /// Kills a child and all that it started, when told to or dropped, or when this process dies.
    ///
    /// The child is in a job that ends when our handle to it closes.
    #[derive(Debug)]
    pub struct ProcessGroup(Option<Job>);

    impl ProcessGroup {
        /// Starts `command` in a new group.
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            let job =
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
            if let Err(error) = job.assign_process(child.as_raw_handle() as isize) {
                child.kill()?;
                return Err(error.into());
            }
            Ok((Self(Some(job)), child))
        }

        /// Kills them now.
        pub fn kill(&mut self) {
            self.0.take();
        }
    }
}
