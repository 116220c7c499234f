//! Getting a release to one target.

use std::path::Path;
use std::time::SystemTime;

use yonabe_engine::{Net, Weights};
use yonabe_http::Login;
use yonabe_records::{BookId, NetId};
use yonabe_stage::{Cancel, expand_home};
use yonabe_web::App;

use crate::host::{Directory, Git, Host, Put, Uploader};
use crate::manifest::MANIFEST;
use crate::remote::Remote;
use crate::secrets::expand;
use crate::settings::is_plain;
use crate::{Error, Release, Target};

/// What a target serves, in the place where ours would go.
pub enum Incumbent {
    /// Nothing.
    Nobody,
    /// A net that we can play.
    Net(Box<Net>),
    /// This file, which we cannot make sense of.
    Opaque(String),
}

impl Incumbent {
    /// The names that a net would have in a run. An `nn.bin` leaves out its scale, which may have
    /// been that of `ours`.
    pub fn ids(net: &Net, ours: Option<&Release>) -> Vec<NetId> {
        let rescaled = |ours: &Release| {
            Net::from_weights(Weights { scale: ours.net.scale(), ..net.weights() })
        };
        let rescaled = ours.and_then(|ours| rescaled(ours).ok());
        [net].into_iter().chain(&rescaled).map(|net| NetId::of(&net.to_bytes())).collect()
    }
}

/// A target that has been reached.
pub struct Shipment<'a> {
    target: &'a Target,
    host: Box<dyn Host + 'a>,
    public: Option<Remote<'a>>,
}

impl Target {
    /// Reaches the target. Relative paths start from `here`, the run's directory, which is absolute.
    pub fn open<'a>(&'a self, here: &'a Path, cancel: &'a Cancel) -> Result<Shipment<'a>, Error> {
        let host: Box<dyn Host> = match self {
            Self { directory: Some(path), .. } => Box::new(Directory(here.join(expand_home(path)))),
            Self { git: Some(remote), branch, folder, .. } => {
                let remote = expand(remote)?;
                let local = Some(here.join(expand_home(&remote))).filter(|path| path.is_dir());
                let remote = local.map_or(remote, |path| path.display().to_string());
                let branch = branch.as_deref().unwrap_or("gh-pages");
                Box::new(Git::fetch(remote, branch, folder.as_deref().unwrap_or(""), cancel)?)
            }
            Self { put: Some(address), .. } => {
                Box::new(Put(Remote::folder(&expand(address)?, self.login()?, cancel)))
            }
            Self { command, name, .. } => {
                Box::new(Uploader::new(command.as_deref().unwrap_or(""), name, here, cancel)?)
            }
        };
        let url = self.url.as_deref().map(expand).transpose()?;
        Ok(Shipment {
            target: self,
            host,
            public: url.map(|url| Remote::folder(&url, None, cancel)),
        })
    }

    /// Changes with anything that calls for publishing again.
    pub fn stamp(&self, net: Option<NetId>, book: Option<BookId>) -> String {
        let facts = serde_json::json!([self, net, book, App::get().name_of("")]);
        NetId::of(facts.to_string().as_bytes()).short()
    }

    fn login(&self) -> Result<Option<Login>, Error> {
        Ok(match (&self.user, &self.password, &self.token) {
            (Some(user), Some(password), _) => Some(Login::Basic(expand(user)?, expand(password)?)),
            (_, _, Some(token)) => Some(Login::Bearer(expand(token)?)),
            _ => None,
        })
    }
}

impl Shipment<'_> {
    /// What is there now.
    pub fn incumbent(&self) -> Result<Incumbent, Error> {
        let read = |name: &str| self.served(name);
        let name = self.target.lone_file().unwrap_or(MANIFEST);
        let Some(mut file) = read(name)? else { return Ok(Incumbent::Nobody) };
        if name == MANIFEST {
            let manifest: serde_json::Value = serde_json::from_slice(&file).unwrap_or_default();
            let weights = manifest["net"]["file"].as_str().filter(|path| is_plain(path, true));
            file = weights.map(read).transpose()?.flatten().unwrap_or_default();
        }
        let net = Net::from_bytes(&file).map(Box::new);
        Ok(net.map_or_else(|_| Incumbent::Opaque(name.into()), Incumbent::Net))
    }

    /// Behind a command, only the public address can show what the host has.
    fn served(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        match (&self.target.command, &self.public) {
            (Some(_), Some(public)) => public.get(&afresh(name)),
            _ => self.host.read(name),
        }
    }

    /// Finds out, as far as that changes nothing, whether [`deliver`](Self::deliver) would work.
    pub fn rehearse(&self) -> Result<(), Error> {
        self.host.try_writing()?;
        self.public.as_ref().map(|public| public.get(MANIFEST)).transpose().map(drop)
    }

    /// Puts `release` there whatever was before, and reads it back from the public address.
    /// Doing so again changes nothing, and is how to wait for a host that is slow to show it.
    pub fn deliver(&self, release: &Release) -> Result<(), Error> {
        let live = &release.live;
        let expected = match self.target.weights.zip(self.target.lone_file()) {
            Some((weights, name)) => {
                let file = release.net.export(weights.format())?;
                self.host.ensure(name, &file)?;
                vec![(name, file)]
            }
            None => {
                let manifest =
                    release.install(&*self.host, &|name| self.served(name))?.to_json().into_bytes();
                let payload =
                    release.payload().map(|(name, bytes)| (name.as_str(), bytes.to_vec()));
                [(MANIFEST, manifest)].into_iter().chain(payload).collect()
            }
        };
        self.host.commit(&format!(
            "Publish net {} of generation {}",
            live.id.short(),
            live.generation
        ))?;

        let Some(public) = &self.public else { return Ok(()) };
        for (name, bytes) in expected {
            if public.get(&afresh(name))? != Some(bytes) {
                return Err(Error::NotVisible(name.into()));
            }
        }
        Ok(())
    }
}

/// `name`, in a form that no cache has seen.
fn afresh(name: &str) -> String {
    format!("{name}?{}", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis())
}
