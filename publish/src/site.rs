//! The run's own site.

use std::path::PathBuf;

use yonabe_records::{BookId, NetId};
use yonabe_web::App;

use crate::host::{Directory, Host};
use crate::install::{Installer, PAGES};
use crate::manifest::MANIFEST;
use crate::origin::Origin;
use crate::{Backups, Error, Manifest, Release};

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
    pub fn publish(&self, release: &Release, backups: &Backups) -> Result<Manifest, Error> {
        Installer::new(&self.0, None, backups).site(release)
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
            let altered = known.filter(|known| known.bytes != found);
            if altered.is_some_and(|known| Origin::of_asset(&found, &known.bytes) != Origin::Edited)
            {
                return Err(Error::unsound(name, "is damaged"));
            }
        }
        Ok(Some(manifest))
    }
}
