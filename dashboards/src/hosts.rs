//! The names that the dashboards answer to.
//!
//! Any web page can point a name of its own at this machine, and then read what is served under
//! that name (DNS rebinding). So only names that no stranger can own are answered.

use std::net::IpAddr;

use axum::http::uri::Authority;

/// The endings of names that the public DNS never has.
const LOCAL_ENDINGS: [&str; 4] = [".local", ".lan", ".internal", ".home.arpa"];

#[derive(Clone, Debug)]
pub struct Hosts {
    /// Whether other machines can connect, and so use a name from the local network.
    pub is_on_network: bool,
    /// The address to listen on, as the user gave it.
    pub named: String,
}

impl Hosts {
    /// Whether a request with this `Host` header is answered.
    pub fn allow(&self, header: &str) -> bool {
        let Some(name) = name_in(header) else { return false };
        let is_local = !name.contains('.') || LOCAL_ENDINGS.iter().any(|end| name.ends_with(end));
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || name == "localhost"
            || name.ends_with(".localhost")
            || (self.is_on_network && is_local)
            || name_in(&self.named) == Some(name)
    }
}

fn name_in(authority: &str) -> Option<String> {
    Some(authority.parse::<Authority>().ok()?.host().trim_end_matches('.').to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_the_local_network_are_answered_only_there() {
        let allowed = |is_on_network| {
            let hosts = Hosts { is_on_network, named: "0.0.0.0:8642".into() };
            ["gpubox:8642", "gpubox.local", "gpubox.local.example.org"].map(|it| hosts.allow(it))
        };
        assert_eq!([allowed(false), allowed(true)], [[false; 3], [true, true, false]]);
    }

    #[test]
    fn the_name_that_is_listened_on_is_answered_at_any_port() {
        let hosts = Hosts { is_on_network: true, named: "Shogi.example.org:8642".into() };
        let names = ["shogi.example.org", "shogi.example.org.:443", "www.example.org:8642"];
        assert_eq!(names.map(|it| hosts.allow(it)), [true, true, false]);
    }
}
