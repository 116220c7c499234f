//! `manifest.json`: the one file of a site that a visitor must fetch afresh.

use serde::{Deserialize, Serialize};
use yonabe_records::{BookId, NetId};
use yonabe_web::App;

use crate::Error;

pub(crate) const MANIFEST: &str = "manifest.json";
const VERSION: u32 = 1;
/// How many earlier releases stay, for visitors who fetched a manifest just before it was replaced.
const PREVIOUS: usize = 3;

/// What a site is serving.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The format's version.
    pub version: u32,
    /// The net that visitors get.
    pub net: LiveNet,
    /// Its opening book.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub book: Option<LiveBook>,
    /// The files of this release that are named by their contents.
    pub files: Vec<String>,
    /// The files that only earlier releases use and that are still there, by release, newest first.
    pub previous: Vec<Vec<String>>,
    /// Any fields that the owner has added.
    #[serde(flatten)]
    pub extra: serde_json::Map<String, serde_json::Value>,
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

/// The opening book that visitors get.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiveBook {
    /// A YaneuraOu `.db`, relative to the manifest.
    pub file: String,
    /// The SHA-256 of that file.
    pub sha256: BookId,
    /// Its size.
    pub bytes: u64,
}

impl Manifest {
    /// The manifest that follows `old`. An old file that `is_linked` from a page of the owner's
    /// stays however old it is.
    pub(crate) fn after(
        old: Option<&Self>,
        (net, book): (LiveNet, Option<LiveBook>),
        files: Vec<String>,
        is_linked: impl Fn(&str) -> bool,
    ) -> Self {
        let mut previous = Vec::new();
        for release in old.into_iter().flat_map(|old| [&old.files].into_iter().chain(&old.previous))
        {
            let is_recent = previous.len() < PREVIOUS;
            let stays = |name: &&String| !files.contains(name) && (is_recent || is_linked(name));
            let kept: Vec<_> = release.iter().filter(stays).cloned().collect();
            previous.extend((!kept.is_empty()).then_some(kept));
        }
        let extra = old.map(|old| old.extra.clone()).unwrap_or_default();
        Self { version: VERSION, net, book, files, previous, extra }
    }

    pub(crate) fn parse(json: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct AnyVersion {
            version: u32,
        }
        let unsound = |cause| Error::unsound(MANIFEST, format!("is not a manifest ({cause})"));
        let manifest: Self = match serde_json::from_slice(json).map_err(unsound)? {
            AnyVersion { version: ..=VERSION } => serde_json::from_slice(json).map_err(unsound)?,
            AnyVersion { version } => return Err(Error::Newer(version)),
        };
        // It comes from the host, and what it names will be deleted.
        let is_ours = |name: &String| {
            App::could_have(name)
                || matches!(name.split_once('.'), Some((id, "nnue" | "db")) if id.parse::<NetId>().is_ok())
        };
        if !manifest
            .kept()
            .chain([&manifest.net.file])
            .chain(manifest.book.iter().map(|book| &book.file))
            .all(is_ours)
        {
            return Err(Error::unsound(MANIFEST, "names a file that is not yonabe's"));
        }
        Ok(manifest)
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is only strings and numbers") + "\n"
    }

    /// The files of this release and of the earlier ones.
    pub(crate) fn kept(&self) -> impl Iterator<Item = &String> {
        self.files.iter().chain(self.previous.iter().flatten())
    }
}
