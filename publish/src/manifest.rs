//! `manifest.json`: the one file of a site that a visitor must fetch afresh.

use serde::{Deserialize, Serialize};
use yonabe_records::{BookId, NetId};
use yonabe_web::App;

use crate::{Error, Release};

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
    pub(crate) fn succeeding(old: Option<&Self>, release: &Release, files: Vec<String>) -> Self {
        let earlier = old.into_iter().flat_map(|old| [&old.files].into_iter().chain(&old.previous));
        let unshared = |release: &Vec<String>| -> Vec<_> {
            release.iter().filter(|&name| !files.contains(name)).cloned().collect()
        };
        let previous = earlier.map(unshared).filter(|it| !it.is_empty()).take(PREVIOUS).collect();
        let book = release.book.as_ref().map(|(live, _)| live.clone());
        Self { version: VERSION, net: release.live.clone(), book, files, previous }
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
