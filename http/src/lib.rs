//! The program's HTTP client, for code that blocks, and its one async [`runtime`].
//!
//! The client honours `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`, and never sends a
//! request for this machine to a proxy. A cancel token ends any wait at once.
//!
//! ```no_run
//! # let (cancel, progress) = (yonabe_stage::Cancel::default(), yonabe_stage::Silent);
//! let response = yonabe_http::Request::get("https://example.org/nn.bin").send(&cancel)?;
//! let file = response.success()?.bytes(100 << 20, &progress)?;
//! # Ok::<(), yonabe_http::Error>(())
//! ```

mod client;
mod runtime;

pub use client::{Error, Login, Request, Response};
pub use reqwest::{Method, StatusCode, Url};
pub use runtime::runtime;
