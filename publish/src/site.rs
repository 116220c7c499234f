//! The run's own site.

use std::path::PathBuf;

use yonabe_records::{BookId, NetId};
use yonabe_web::App;

use crate::host::{Directory, Host};
use crate::manifest::MANIFEST;
use crate::release::PAGES;
use crate::{Error, Manifest, Release};

/// A directory that any static host can serve. The owner's own files in it are left alone.
#[derive(Clone, Debug)]
pub struct Site(Directory);

impl Site {
    /// The site in `dir`, which need not exist yet.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self(Directory(dir.into()))
    }

    /// Makes a net live. Publishing the live net again writes only what is missing or damaged, so
    /// a caller that was interrupted simply repeats the call.
    pub fn publish(&self, release: &Release) -> Result<Manifest, Error> {
        release.install(&self.0, &|name| self.0.read(name))
    }

    /// The manifest, once the site has been checked against it; `None` if there is none.
    pub fn check(&self) -> Result<Option<Manifest>, Error> {
        let Some(json) = self.0.read(MANIFEST)? else { return Ok(None) };
        let manifest = Manifest::parse(&json)?;
        let present =
            |name: &str| self.0.read(name)?.ok_or_else(|| Error::unsound(name, "is missing"));

        let (net, weights) = (&manifest.net, present(&manifest.net.file)?);
        if NetId::of(&weights) != net.sha256 {
            return Err(Error::unsound(&net.file, "does not have the SHA-256 in the manifest"));
        }
        if let Some(book) = &manifest.book
            && BookId::of(&present(&book.file)?) != book.sha256
        {
            return Err(Error::unsound(&book.file, "does not have the SHA-256 in the manifest"));
        }
        if Release::new(weights, net.generation)?.live != *net {
            return Err(Error::unsound(MANIFEST, "describes its net wrongly"));
        }
        for name in manifest.files.iter().map(String::as_str).chain([PAGES[0]]) {
            let (found, known) =
                (present(name)?, App::get().files().iter().find(|it| it.name == name));
            if known.is_some_and(|known| known.bytes != found) {
                return Err(Error::unsound(name, "has been altered"));
            }
        }
        Ok(Some(manifest))
    }
}
