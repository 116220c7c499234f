//! Getting a release to a target: open it, see what is there, stage the files, send them, and read
//! them back.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::rc::Rc;

use yonabe_http::Login;
use yonabe_stage::{Cancel, expand_home};

use crate::host::{Branch, Directory, GitFolder, Host, Put, Uploader};
use crate::install::Installer;
use crate::manifest::MANIFEST;
use crate::public::Public;
use crate::remote::Remote;
use crate::secrets::expand;
use crate::{Backups, Contents, Error, Release, Target};

/// Opens targets. Those that it opens in one git branch go out in one commit, if all are staged
/// before any is sent.
pub struct Connector<'a> {
    here: &'a Path,
    cancel: &'a Cancel,
    branches: HashMap<String, Rc<Branch<'a>>>,
}

/// A target that has been reached.
pub struct Connection<'a> {
    target: &'a Target,
    host: Box<dyn Host + 'a>,
    public: Option<Public<'a>>,
}

/// A release that has been staged. In a `directory` or by `put`, it is in place already.
pub struct Upload<'a> {
    /// Whether any file had to be written.
    pub has_changes: bool,
    connection: Connection<'a>,
    message: String,
    expected: Vec<(String, Option<Vec<u8>>)>,
}

impl<'a> Connector<'a> {
    /// Relative paths start from `here`, the run's directory, which is absolute.
    pub fn new(here: &'a Path, cancel: &'a Cancel) -> Self {
        Self { here, cancel, branches: HashMap::new() }
    }

    /// Reaches a target.
    pub fn open(&mut self, target: &'a Target) -> Result<Connection<'a>, Error> {
        let Self { here, cancel, .. } = *self;
        let host: Box<dyn Host> = match target {
            Target { directory: Some(path), .. } => {
                Box::new(Directory(here.join(expand_home(path))))
            }
            Target { git: Some(remote), folder, .. } => {
                let folder = folder.as_deref().unwrap_or("");
                Box::new(GitFolder { branch: self.branch(target, remote)?, folder })
            }
            Target { put: Some(address), .. } => {
                Box::new(Put(Remote::folder(&expand(address)?, login(target)?, cancel)))
            }
            Target { command, name, .. } => {
                Box::new(Uploader::new(command.as_deref().unwrap_or(""), name, here, cancel)?)
            }
        };
        let url = target.url.as_deref().map(expand).transpose()?;
        let public = url.map(|url| Public(Remote::folder(&url, None, cancel)));
        Ok(Connection { target, host, public })
    }

    fn branch(&mut self, target: &Target, remote: &str) -> Result<Rc<Branch<'a>>, Error> {
        let branch = match self.branches.entry(target.destination()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let remote = expand(remote)?;
                let local = Some(self.here.join(expand_home(&remote))).filter(|path| path.is_dir());
                let remote = local.map_or(remote, |path| path.display().to_string());
                entry.insert(Branch::fetch(&remote, target.branch(), self.cancel)?.into())
            }
        };
        Ok(Rc::clone(branch))
    }
}

fn login(target: &Target) -> Result<Option<Login>, Error> {
    Ok(match (&target.user, &target.password, &target.token) {
        (Some(user), Some(password), _) => Some(Login::Basic(expand(user)?, expand(password)?)),
        (_, _, Some(token)) => Some(Login::Bearer(expand(token)?)),
        _ => None,
    })
}

impl<'a> Connection<'a> {
    /// What is there now.
    pub fn contents(&self) -> Result<Contents, Error> {
        let read =
            |name: &str| self.uploaded().map_or_else(|| self.host.read(name), |it| it.read(name));
        match self.target.lone_file() {
            Some(name) => Ok(Contents::of_weights(name, read(name)?)),
            None => Contents::of_site(read),
        }
    }

    /// Finds out, as far as that changes nothing, whether publishing would work.
    pub fn dry_run(&self) -> Result<(), Error> {
        self.host.try_writing()?;
        self.public.as_ref().map(|public| public.read(MANIFEST)).transpose().map(drop)
    }

    /// Writes `release` in the place of whatever net is there. Doing so again changes nothing.
    pub fn stage(self, release: &Release, backups: &Backups) -> Result<Upload<'a>, Error> {
        let mut installer = Installer::new(&*self.host, self.uploaded(), backups);
        match self.target.lone_file().zip(self.target.weights) {
            Some((name, weights)) => installer.weights(release, name, weights.format())?,
            None => drop(installer.site(release)?),
        }
        let (Installer { has_changes, expected, .. }, net) = (installer, &release.live);
        let message = format!("Publish net {} of generation {}", net.id.short(), net.generation);
        Ok(Upload { has_changes, connection: self, message, expected })
    }

    /// Behind a command, only the public address can show what the host has.
    fn uploaded(&self) -> Option<&Public<'a>> {
        self.public.as_ref().filter(|_| self.target.command.is_some())
    }
}

impl Upload<'_> {
    /// Pushes any changes, or runs the command.
    pub fn send(&self) -> Result<(), Error> {
        self.connection.host.commit(&self.message)
    }

    /// Checks that the public address, if there is one, has every file.
    pub fn read_back(&self) -> Result<(), Error> {
        let Some(public) = &self.connection.public else { return Ok(()) };
        // The manifest first, since it is small and the last to change.
        for (name, exact) in self.expected.iter().rev() {
            let served = public.read(name)?;
            if served.is_none() || exact.is_some() && served != *exact {
                return Err(Error::NotVisible(name.clone()));
            }
        }
        Ok(())
    }
}
