//! What waits beside the work: the dashboards, and every reason to stop.

use std::future::pending;
use std::io;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use yonabe_dashboards::Dashboards;
use yonabe_http::runtime;
use yonabe_stage::{Cancel, Uptime};

use crate::daemon::{Control, Order};
use crate::platform::{self, Signals};

/// The exit status of a process that was ended by Ctrl-C.
const INTERRUPTED: i32 = 130;
const POLL: Duration = Duration::from_millis(100);

pub struct Watch {
    signals: Signals,
}

/// What a [`Watch`] tells the work.
#[derive(Clone, Default)]
pub struct Stop {
    pub cancel: Cancel,
    reason: Arc<OnceLock<&'static str>>,
}

impl Stop {
    /// Why the work was cancelled, if it was.
    pub fn reason(&self) -> Option<&'static str> {
        self.reason.get().copied()
    }
}

impl Watch {
    /// From now on, Ctrl-C and SIGTERM wait for the watch rather than end the process.
    pub fn new() -> io::Result<Self> {
        Ok(Self { signals: runtime().block_on(async { Signals::new() })? })
    }

    /// For work that a closed terminal or a lost connection must not end.
    pub fn outliving_terminal(self) -> io::Result<Self> {
        runtime().block_on(async { self.signals.ignore_hangups() }).map(|()| self)
    }

    /// Serves `dashboards` until a signal.
    pub fn serve(mut self, dashboards: Dashboards) -> io::Result<()> {
        runtime().block_on(dashboards.serve(async move { self.signals.next().await }))
    }

    /// In the background, serves `dashboards` and stops the work at a signal, at an order or
    /// at `end`. A signal after that ends the process, which stored work survives too.
    pub fn guard(
        self,
        dashboards: Option<Dashboards>,
        control: Control,
        end: Option<Uptime>,
    ) -> Stop {
        let (Self { mut signals }, stop) = (self, Stop::default());
        let told = stop.clone();
        let watch = async move {
            let reason = tokio::select! {
                reason = order_or_end(&control, end) => reason,
                () = signals.next() => "a signal asked for it",
                () = serve_regardless(dashboards) => unreachable!("it never returns"),
            };
            told.reason.get_or_init(|| reason);
            told.cancel.cancel();
            tracing::info!("stopping; Ctrl-C now stops at once");
            signals.next().await;
            platform::restore_console();
            std::process::exit(INTERRUPTED)
        };
        runtime().spawn(watch);
        stop
    }
}

/// An order is a file, which cannot wake us.
async fn order_or_end(control: &Control, end: Option<Uptime>) -> &'static str {
    loop {
        if control.stands(Order::Stop) {
            return "`yonabe stop` asked for it";
        } else if end.is_some_and(|end| end.left().is_zero()) {
            return "the time is up";
        }
        tokio::time::sleep(POLL).await;
    }
}

async fn serve_regardless(dashboards: Option<Dashboards>) {
    if let Some(dashboards) = dashboards
        && let Err(error) = dashboards.serve(pending()).await
    {
        tracing::warn!("the dashboards have stopped: {error}");
    }
    pending().await
}
