//! Putting a release's files on a host, in a safe order and without losing any of the owner's.

use yonabe_engine::{Net, NetFormat};
use yonabe_storage::Severity;
use yonabe_web::App;

use crate::host::Host;
use crate::manifest::MANIFEST;
use crate::origin::{Origin, is_text, signed};
use crate::public::Public;
use crate::{Backups, Error, Manifest, Release};

/// The play page goes under the first of these names that the owner has not taken or edited.
pub(crate) const PAGES: [&str; 2] = ["index.html", "play.html"];
/// A page that nobody would edit. If it is served changed, the host changes every page, as by
/// adding a script for its statistics, and a change to ours is no sign of an edit.
const CONTROL: (&str, &[u8]) = (
    "yonabe-check.html",
    b"<!DOCTYPE html>\n<html>\n<head><title>yonabe</title></head>\n<body></body>\n</html>\n",
);

pub(crate) struct Installer<'a> {
    host: &'a dyn Host,
    /// Behind a command, `host` is only the outbox, and this shows what that will be copied over.
    uploaded: Option<&'a Public<'a>>,
    backups: &'a Backups<'a>,
    pub(crate) has_changes: bool,
    /// What visitors are to get, in the order of writing. Any contents will do where none are given.
    pub(crate) expected: Vec<(String, Option<Vec<u8>>)>,
}

impl<'a> Installer<'a> {
    pub(crate) fn new(
        host: &'a dyn Host,
        uploaded: Option<&'a Public<'a>>,
        backups: &'a Backups,
    ) -> Self {
        Self { host, uploaded, backups, has_changes: false, expected: Vec::new() }
    }

    /// Writes the weights alone.
    pub(crate) fn weights(
        &mut self,
        release: &Release,
        name: &str,
        format: NetFormat,
    ) -> Result<(), Error> {
        let file = release.net.export(format)?;
        self.put_exactly(name, &file, |found| Origin::ours_if(Net::from_bytes(found).is_ok()))
    }

    /// Writes what is missing or wrong, the manifest last, and then removes what has grown old.
    pub(crate) fn site(&mut self, release: &Release) -> Result<Manifest, Error> {
        let old = match self.host.read(MANIFEST)?.map(|json| Manifest::parse(&json)).transpose() {
            Err(Error::Unsound { .. }) => None,
            other => other?,
        };
        let app = App::get();
        for file in app.files() {
            self.put(&file.name, &file.bytes, |found| Origin::of_asset(found, &file.bytes))?;
        }
        for (name, bytes) in release.payload() {
            self.put_exactly(name, bytes, |_| Origin::Unknown)?;
        }
        let owners_text = self.pages(app)?;
        // The files of one version have the same name up to the first dot, and load one another.
        let is_linked = |name: &str| owners_text.contains(name.split('.').next().unwrap_or(name));

        let files = app.files().iter().map(|file| &file.name);
        let files = files.chain(release.payload().map(|(name, _)| name)).cloned().collect();
        let live = (release.live.clone(), release.book.as_ref().map(|(live, _)| live.clone()));
        let manifest = Manifest::after(old.as_ref(), live, files, is_linked);
        let origin = |found: &[u8]| Origin::ours_if(Manifest::parse(found).is_ok());
        self.put_exactly(MANIFEST, manifest.to_json().as_bytes(), origin)?;

        let is_stale = |name: &&String| manifest.kept().all(|kept| kept != *name);
        for name in old.iter().flat_map(Manifest::kept).filter(is_stale) {
            // The net is live by now, so this must not look like a failure to publish it.
            if self.remove_old(name).is_err() {
                tracing::warn!(
                    "the old file {name} could not be removed from {}",
                    self.backups.site
                );
            }
        }
        Ok(manifest)
    }

    /// Writes the modules and the play page. Gives the text of what the owner has in their place.
    fn pages(&mut self, app: &App) -> Result<String, Error> {
        let mut owners = Vec::new();
        for (name, text) in app.entries() {
            owners.extend(
                self.put(name, &signed(name, &text), Origin::of_signed)?.unwrap_or_default(),
            );
        }
        for name in PAGES {
            match self.put(name, &signed(name, &app.page("./", MANIFEST)), Origin::of_signed)? {
                Some(page) => owners.extend(page),
                None => break,
            }
        }
        if self.uploaded.is_some() {
            self.write_if_new(CONTROL.0, CONTROL.1, self.host.read(CONTROL.0)?)?;
        }
        Ok(String::from_utf8_lossy(&owners).into())
    }

    /// Writes a file that visitors have to get byte for byte.
    fn put_exactly(
        &mut self,
        name: &str,
        bytes: &[u8],
        origin: impl Fn(&[u8]) -> Origin,
    ) -> Result<(), Error> {
        self.put(name, bytes, origin)?;
        self.expected.last_mut().expect("the file was just listed").1 = Some(bytes.into());
        Ok(())
    }

    /// Writes a file, unless the `origin` of the one that is there has that one stay. Gives it if so.
    fn put(
        &mut self,
        name: &str,
        bytes: &[u8],
        origin: impl Fn(&[u8]) -> Origin,
    ) -> Result<Option<Vec<u8>>, Error> {
        self.expected.push((name.into(), None));
        let local = self.host.read(name)?;
        let mut uploaded = self.uploaded.map(|it| it.read(name)).transpose()?.flatten();
        if let Some(page) = uploaded.as_ref().filter(|_| name.ends_with(".html"))
            && origin(page) == Origin::Edited
            && self.host_changes_pages()?
        {
            let fate =
                "is not served as it was sent, like every page there, so edit it in the outbox";
            self.backups.save(name, page, Severity::Info, fate)?;
            uploaded = None;
        }

        let mut stays = None;
        for found in uploaded.iter().chain(&local).filter(|&found| found != bytes) {
            let origin = origin(found);
            if origin == Origin::Unknown {
                self.backups.save(
                    name,
                    found,
                    Severity::Warning,
                    "is not as yonabe wrote it, and is replaced",
                )?;
            } else if origin == Origin::Edited {
                self.backups.save(
                    name,
                    found,
                    Severity::Info,
                    "has been edited, and is left alone",
                )?;
            }
            stays = matches!(origin, Origin::Edited | Origin::Owner).then_some(found).or(stays);
        }
        let stays = stays.cloned();
        match stays {
            None => self.write_if_new(name, bytes, local)?,
            // Ours is waiting in the outbox, to be uploaded over it.
            Some(_) if stays != local => self.host.remove(name)?,
            Some(_) => {}
        }
        Ok(stays)
    }

    /// Leaves a file that is already right untouched, so that caches and uploads skip it.
    fn write_if_new(
        &mut self,
        name: &str,
        bytes: &[u8],
        old: Option<Vec<u8>>,
    ) -> Result<(), Error> {
        if old.as_deref() != Some(bytes) {
            self.host.write(name, bytes)?;
            self.has_changes = true;
        }
        Ok(())
    }

    fn host_changes_pages(&self) -> Result<bool, Error> {
        let served = self.uploaded.map(|it| it.read(CONTROL.0)).transpose()?.flatten();
        Ok(served.is_some_and(|page| page != CONTROL.1))
    }

    /// This build cannot tell whether another version's script or style was edited, so it copies all.
    fn remove_old(&self, name: &str) -> Result<(), Error> {
        if App::could_have(name)
            && let Some(file) = self.host.read(name)?.filter(|file| is_text(file))
        {
            self.backups.save_quietly(name, &file)?;
        }
        self.host.remove(name)
    }
}
