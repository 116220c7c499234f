//! `manifest.json`: the one file of a site that a visitor must fetch afresh.

use std::path::Path;

use serde::{Deserialize, Serialize};
use yonabe_engine::Net;
use yonabe_storage::NetId;

use crate::Error;

const VERSION: u32 = 1;
/// How many earlier nets stay, for visitors who fetched a manifest just before it was replaced.
const PREVIOUS: usize = 3;

/// What a site is serving.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The format's version.
    pub version: u32,
    /// The net that visitors get.
    pub net: LiveNet,
    /// The nets that were live before it and are still on the site, newest first.
    pub previous: Vec<NetId>,
}

/// The net that visitors get.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiveNet {
    /// Its name in the run.
    pub id: NetId,
    /// Its weights, relative to the manifest.
    pub file: String,
    /// The SHA-256 of that file.
    pub sha256: NetId,
    /// The name of its shape.
    pub shape: String,
    /// The size of the file.
    pub bytes: u64,
    /// The generation that trained it; 0 for the net that the run started from.
    pub generation: u32,
}

impl LiveNet {
    pub(crate) fn describe(weights: &[u8], generation: u32) -> Result<Self, Error> {
        let net = Net::from_bytes(weights).map_err(yonabe_storage::Error::InvalidNet)?;
        let (id, shape, bytes) =
            (NetId::of(weights), net.shape().to_string(), weights.len() as u64);
        Ok(Self { id, file: weights_file(id), sha256: id, shape, bytes, generation })
    }
}

impl Manifest {
    pub(crate) fn succeeding(old: Option<Self>, net: LiveNet) -> Self {
        let earlier = old.into_iter().flat_map(|old| [old.net.id].into_iter().chain(old.previous));
        let previous = earlier.filter(|&id| id != net.id).take(PREVIOUS).collect();
        Self { version: VERSION, net, previous }
    }

    pub(crate) fn parse(json: &[u8], path: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct AnyVersion {
            version: u32,
        }
        let unsound = |cause| Error::Unsound {
            path: path.to_owned(),
            fault: format!("is not a manifest ({cause})"),
        };
        match serde_json::from_slice(json).map_err(unsound)? {
            AnyVersion { version: ..=VERSION } => serde_json::from_slice(json).map_err(unsound),
            AnyVersion { version } => Err(Error::Newer { path: path.to_owned(), found: version }),
        }
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is only strings and numbers") + "\n"
    }

    pub(crate) fn keeps(&self, id: NetId) -> bool {
        id == self.net.id || self.previous.contains(&id)
    }
}

pub(crate) fn weights_file(id: NetId) -> String {
    format!("{id}.nnue")
}

/// The net whose weights have this file name, if any do.
pub(crate) fn net_in(file: &str) -> Option<NetId> {
    file.strip_suffix(".nnue")?.parse().ok()
}
