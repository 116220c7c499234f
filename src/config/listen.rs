//! Where the dashboards are served.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use serde::{Deserialize, Serialize};
use yonabe_dashboards::{Dashboards, ListenError};

use crate::output::console::say;

const USUAL_PORT: u16 = 8642;

/// `off`, a port on loopback, or `HOST:PORT`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Listen(String);

impl From<String> for Listen {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl Listen {
    pub fn off() -> Self {
        Self("off".into())
    }

    /// Opens the dashboards' port, and says where it is. If the user chose none and the usual one
    /// is taken, as by another run, the system picks one.
    pub fn bind(choice: Option<&Self>, dir: &Path) -> Result<Option<Dashboards>, ListenError> {
        let loopback = |port| Dashboards::bind(dir, SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let dashboards = match choice.map(|Self(text)| text.as_str()) {
            None => loopback(USUAL_PORT).or_else(|_| loopback(0)),
            Some("off") => return Ok(None),
            Some(text) => text.parse().map_or_else(|_| Dashboards::bind(dir, text), loopback),
        }?;
        say!("Dashboards: http://{}/", dashboards.address());
        Ok(Some(dashboards))
    }
}
