//! Read-only views of a run, served over HTTP or written as static files. `docs/dashboards.md` is
//! the manual.
//!
//! An `address` names a `document`, which is a page, a view as JSON, or a file. A page is a pure
//! function of its view. The server and the report differ only in their `Source`.

mod address;
mod chart;
mod document;
mod metrics;
mod pages;
mod report;
mod routes;
mod site;
mod source;
mod views;
mod words;

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::path::Path;

pub use report::{ReportError, write_report};
use yonabe_storage::Store;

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
}

impl Dashboards {
    /// Listens on `address` for the run in `dir`, which need not have begun. Needs no runtime.
    pub fn bind(dir: &Path, address: impl ToSocketAddrs + ToString) -> Result<Self, ListenError> {
        let bind = || {
            let listener = TcpListener::bind(&address)?;
            listener.set_nonblocking(true)?;
            Ok(Self { address: listener.local_addr()?, listener, store: Store::new(dir) })
        };
        bind().map_err(|cause| ListenError { address: address.to_string(), cause })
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
        tokio::select! {
            result = axum::serve(listener, routes::router(self.store)).into_future() => result,
            () = shutdown => Ok(()),
        }
    }
}
