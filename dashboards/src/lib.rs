//! Read-only views of a run, served over HTTP or written as static files. `docs/dashboards.md` is
//! the manual.
//!
//! An `address` names a `document`, which is a page, a view as JSON, or a file. A page is a pure
//! function of its view. The server and the report differ only in their `Source`.

mod address;
mod assets;
mod chart;
mod document;
mod explain;
mod failure;
mod hosts;
mod language;
mod metrics;
mod numbers;
mod pages;
mod plots;
mod problems;
mod public;
mod report;
mod routes;
mod site;
mod source;
mod summary;
mod views;

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::path::Path;

use yonabe_storage::Store;

use crate::hosts::Hosts;
pub use crate::problems::OpenProblem;
pub use crate::report::{ReportError, write_report};
use crate::source::Reader;
pub use crate::source::SettingsCheck;
pub use crate::summary::Summary;

pub use crate::plots::plots;

/// The dashboards' address cannot be used.
#[derive(Debug, thiserror::Error)]
#[error(
    "cannot serve the dashboards on {address}: {cause}; choose another address with \
     --listen, or `--listen off`"
)]
pub struct ListenError {
    /// The address that was asked for.
    pub address: String,
    /// The system's answer.
    pub cause: io::Error,
}

/// The dashboards of one run, listening and ready to serve.
#[derive(Debug)]
pub struct Dashboards {
    listener: TcpListener,
    address: SocketAddr,
    store: Store,
    hosts: Hosts,
    check: SettingsCheck,
}

impl Dashboards {
    /// Listens on `address` for the run in `dir`, which need not have begun. Needs no runtime.
    pub fn bind(dir: &Path, address: impl ToSocketAddrs + ToString) -> Result<Self, ListenError> {
        let bind = || {
            let listener = TcpListener::bind(&address)?;
            listener.set_nonblocking(true)?;
            let (named, address) = (address.to_string(), listener.local_addr()?);
            let hosts = Hosts { is_on_network: !address.ip().is_loopback(), named };
            Ok(Self { address, listener, store: Store::new(dir), hosts, check: |_| None })
        };
        bind().map_err(|cause| ListenError { address: address.to_string(), cause })
    }

    /// Lists the settings file among the problems whenever `check` finds fault with it.
    pub fn checking_settings(self, check: SettingsCheck) -> Self {
        Self { check, ..self }
    }

    /// The address in use, with the port that the system chose if it was given port 0.
    pub const fn address(&self) -> SocketAddr {
        self.address
    }

    /// Accepts connections until `shutdown` completes, on a tokio runtime with I/O and time.
    ///
    /// It does not wait for requests in flight: they change nothing, and a slow client must not
    /// hold up a stop.
    pub async fn serve(self, shutdown: impl Future<Output = ()>) -> io::Result<()> {
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let router = routes::router(self.store, Reader::Owner(self.check), self.hosts);
        tokio::select! {
            result = axum::serve(listener, router).into_future() => result,
            () = shutdown => Ok(()),
        }
    }
}
