//! Writing a site's directory, and checking it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use yonabe_storage::{Error::Io, NetId, write_atomically};

use crate::manifest::{net_in, weights_file};
use crate::{Error, LiveNet, Manifest, page};

const MANIFEST: &str = "manifest.json";
const PAGE: &str = "index.html";

/// A directory that any static host can serve. The owner's own files in it are left alone.
#[derive(Clone, Debug)]
pub struct Site {
    dir: PathBuf,
}

impl Site {
    /// The site in `dir`, which need not exist yet.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into() }
    }

    /// Makes a net live. `generation` trained it, and is 0 for the net that the run started from.
    ///
    /// Publishing the live net again writes only what is missing or damaged, so a caller that was
    /// interrupted simply repeats the call.
    pub fn publish(&self, weights: &[u8], generation: u32) -> Result<Manifest, Error> {
        let net = LiveNet::describe(weights, generation)?;
        let old = match self.manifest() {
            Err(Error::Unsound { path, fault }) => {
                tracing::warn!("{} {fault}, and is being replaced", path.display());
                None
            }
            other => other?,
        };
        let manifest = Manifest::succeeding(old, net);
        self.write(&manifest.net.file, weights)?;
        self.write(PAGE, page::render(&manifest.net).as_bytes())?;
        self.write(MANIFEST, manifest.to_json().as_bytes())?;
        if let Err(cause) = self.prune(&manifest) {
            // The net is live by now, so this must not look like a failure to publish it.
            tracing::warn!("cannot remove old weights from {}: {cause}", self.dir.display());
        }
        Ok(manifest)
    }

    /// The site's manifest; `None` if nothing has been published.
    pub fn manifest(&self) -> Result<Option<Manifest>, Error> {
        let path = self.dir.join(MANIFEST);
        read(&path)?.map(|json| Manifest::parse(&json, &path)).transpose()
    }

    /// The manifest, once the live weights have been checked against it and the page found.
    pub fn check(&self) -> Result<Option<Manifest>, Error> {
        let Some(manifest) = self.manifest()? else { return Ok(None) };
        let unsound = |name: &str, fault: &str| Error::Unsound {
            path: self.dir.join(name),
            fault: fault.into(),
        };
        let present = |name| read(&self.dir.join(name))?.ok_or_else(|| unsound(name, "is missing"));

        let net = &manifest.net;
        if net.file != weights_file(net.id) {
            return Err(unsound(MANIFEST, "names a file that is not its net's"));
        }
        let weights = present(&net.file)?;
        if NetId::of(&weights) != net.sha256 {
            return Err(unsound(&net.file, "does not have the SHA-256 in the manifest"));
        }
        if LiveNet::describe(&weights, net.generation)? != *net {
            return Err(unsound(MANIFEST, "describes its net wrongly"));
        }
        present(PAGE)?;
        Ok(Some(manifest))
    }

    /// Leaves a file that is already right untouched, so that caches and uploads skip it.
    fn write(&self, name: &str, contents: &[u8]) -> Result<(), Error> {
        let path = self.dir.join(name);
        if read(&path)?.as_deref() != Some(contents) {
            write_atomically(&path, contents)?;
        }
        Ok(())
    }

    fn prune(&self, manifest: &Manifest) -> io::Result<()> {
        for entry in fs::read_dir(&self.dir)? {
            let entry = entry?;
            if entry.file_name().to_str().and_then(net_in).is_some_and(|id| !manifest.keeps(id)) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Ok(contents) => Ok(Some(contents)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Io { action: "read", path: path.to_owned(), cause }.into()),
    }
}
