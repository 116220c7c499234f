//! What waits beside the work: signals, the deadline and the dashboards.

use std::future::pending;
use std::io;
use std::time::Instant;

use tokio::runtime::{Builder, Runtime};
use yonabe_dashboards::Dashboards;
use yonabe_stage::Cancel;

/// The exit status of a process that was ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

pub struct Watch {
    runtime: Runtime,
    signals: Signals,
    cancel: Cancel,
    deadline: Option<Instant>,
}

impl Watch {
    /// From now on, Ctrl-C and SIGTERM wait for the watch rather than end the process.
    pub fn new(cancel: Cancel, deadline: Option<Instant>) -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let signals = runtime.block_on(async { Signals::new() })?;
        Ok(Self { runtime, signals, cancel, deadline })
    }

    /// Serves `dashboards` until a signal or the deadline, and then cancels the work.
    pub fn until_stopped(&mut self, dashboards: Option<Dashboards>) {
        let serve = async {
            if let Some(dashboards) = dashboards
                && let Err(error) = dashboards.serve(pending()).await
            {
                tracing::warn!("the dashboards have stopped: {error}");
            }
            pending().await
        };
        let deadline = async {
            match self.deadline {
                Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
                None => pending().await,
            }
        };
        self.runtime.block_on(async {
            tokio::select! {
                () = serve => {}
                () = deadline => tracing::info!("the time is up"),
                () = self.signals.next() => tracing::info!("stopping; ask again to stop at once"),
            }
        });
        self.cancel.cancel();
    }

    /// The same, and then ends the process at another signal. Stored work survives that too.
    pub fn until_exit(mut self, dashboards: Option<Dashboards>) {
        self.until_stopped(dashboards);
        self.runtime.block_on(self.signals.next());
        std::process::exit(INTERRUPTED);
    }
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}
