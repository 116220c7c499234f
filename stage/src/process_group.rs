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
    use std::os::windows::io::{AsRawHandle, RawHandle};
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::{Mutex, PoisonError};

    use win32job::{ExtendedLimitInfo, Job};
    use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED};

    /// Kills a child and all that it started, when told to or dropped, or when this process dies.
    ///
    /// The child is in a job that ends when our handle to it closes. It has a hidden console of its
    /// own, so it opens no window, and neither Ctrl-C nor the closing of ours reaches it.
    #[derive(Debug)]
    pub struct ProcessGroup(Option<Job>);

    impl ProcessGroup {
        /// Starts `command` in a new group.
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            enclose_ourselves()?;
            let job = deadly_job()?;
            // It waits until it is in the job, or a `.cmd` file could start its program outside.
            let mut child = command.creation_flags(CREATE_NO_WINDOW | CREATE_SUSPENDED).spawn()?;
            let joined =
                job.assign_process(child.as_raw_handle() as isize).map_err(io::Error::from);
            if let Err(error) = joined.and_then(|()| resume(&child)) {
                child.kill()?;
                return Err(error);
            }
            Ok((Self(Some(job)), child))
        }

        /// Kills them now.
        pub fn kill(&mut self) {
            self.0.take();
        }
    }

    fn deadly_job() -> io::Result<Job> {
        Ok(Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?)
    }

    /// A child is born into its parent's job. Without one, it would stay suspended for ever if we
    /// were killed before it had joined its own.
    fn enclose_ourselves() -> io::Result<()> {
        static OURS: Mutex<Option<Job>> = Mutex::new(None);
        let mut ours = OURS.lock().unwrap_or_else(PoisonError::into_inner);
        if ours.is_none() {
            let job = deadly_job()?;
            job.assign_current_process()?;
            *ours = Some(job);
        }
        Ok(())
    }

    /// `ResumeThread` would need the main thread's handle, which [`Child`] does not give.
    #[allow(unsafe_code)]
    fn resume(child: &Child) -> io::Result<()> {
        #[link(name = "ntdll")]
        unsafe extern "system" {
            fn NtResumeProcess(process: RawHandle) -> i32;
        }
        // SAFETY: the handle is open for as long as `child` lives.
        match unsafe { NtResumeProcess(child.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("it cannot be resumed: NTSTATUS {status:#x}"))),
        }
    }
}
