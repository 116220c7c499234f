//! Folders in a git branch. Each attempt fetches the branch's tip into a repository of its own,
//! adds one commit and pushes that, so it touches no checkout and never has a reason to force.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use tempfile::TempDir;
use yonabe_stage::files::FileError;
use yonabe_stage::{Cancel, CommandLine, run_to_end};

use super::{Directory, Host};
use crate::Error;

const TIMEOUT: Duration = Duration::from_secs(10 * 60);
const TIP: &str = "refs/tip";

/// A remote branch, with our changes to it in the index.
pub(crate) struct Branch<'a> {
    scratch: TempDir,
    /// It reaches git by way of the environment, where other users cannot read it.
    remote: String,
    name: String,
    exists: Cell<bool>,
    cancel: &'a Cancel,
}

/// One target's folder. Whichever of a branch's folders commits first takes the changes of all.
pub(crate) struct GitFolder<'a> {
    pub(crate) branch: Rc<Branch<'a>>,
    pub(crate) folder: &'a str,
}

impl<'a> Branch<'a> {
    /// Our repository must have the remote's hash function, whatever git's default is here.
    pub(crate) fn fetch(remote: &str, name: &str, cancel: &'a Cancel) -> Result<Self, Error> {
        let init = |hash| Self::init(remote, name, hash, cancel);
        let sha1 = init("sha1")?;
        let refs = sha1.run(&["ls-remote", "origin", &sha1.name, "HEAD"])?;
        let branch = match refs.split_whitespace().next().map(str::len) {
            Some(64) => init("sha256")?,
            Some(_) => sha1,
            // An empty remote has no hash to show, and refuses a push with the wrong kind.
            None => match sha1.try_pushing() {
                Ok(()) => sha1,
                Err(error) => {
                    Some(init("sha256")?).filter(|it| it.try_pushing().is_ok()).ok_or(error)?
                }
            },
        };
        if refs.split_whitespace().any(|name| name == branch.name) {
            let refspec = format!("{}:{TIP}", branch.name);
            branch.run(&["fetch", "--quiet", "--depth=1", "--no-tags", "origin", &refspec])?;
            branch.run(&["read-tree", TIP])?;
            branch.exists.set(true);
        }
        Ok(branch)
    }

    fn init(remote: &str, name: &str, hash: &str, cancel: &'a Cancel) -> Result<Self, Error> {
        let scratch = TempDir::new().map_err(FileError::of("write in", &std::env::temp_dir()))?;
        let (remote, name) = (remote.into(), format!("refs/heads/{name}"));
        let branch = Self { scratch, remote, name, exists: false.into(), cancel };
        branch.run(&["init", "--quiet", "--template=", &format!("--object-format={hash}")])?;
        Ok(branch)
    }

    fn run(&self, arguments: &[&str]) -> Result<String, Error> {
        let mut command = CommandLine::new("git").command(self.scratch.path());
        command.args(arguments);
        for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            command.env_remove(inherited);
        }
        command.env("GIT_TERMINAL_PROMPT", "0").env("GIT_LITERAL_PATHSPECS", "1");
        // Or Git Credential Manager would open a window, and wait for somebody to sign in.
        command.env("GCM_INTERACTIVE", "never");
        // Or ssh would wait at the terminal for a passphrase, or for leave to trust a host.
        command.env("SSH_ASKPASS_REQUIRE", "force");
        if std::env::var_os("SSH_ASKPASS").is_none() {
            command.env("SSH_ASKPASS", "false");
        }
        let settings = [
            ("remote.origin.url", self.remote.as_str()),
            ("user.name", "yonabe"),
            ("user.email", "yonabe@localhost"),
            ("gc.auto", "0"),
            ("maintenance.auto", "false"),
        ];
        let given: usize =
            std::env::var("GIT_CONFIG_COUNT").ok().and_then(|n| n.parse().ok()).unwrap_or(0);
        command.env("GIT_CONFIG_COUNT", (given + settings.len()).to_string());
        for (n, (key, value)) in (given..).zip(settings) {
            command
                .env(format!("GIT_CONFIG_KEY_{n}"), key)
                .env(format!("GIT_CONFIG_VALUE_{n}"), value);
        }
        let output = run_to_end(command, TIMEOUT, self.cancel);
        Ok(output.map_err(Error::program(&format!("git {}", arguments[0])))?.trim().into())
    }

    /// Pushes a commit of the index, and gives its hash.
    fn push(&self, message: &str, flags: &[&str]) -> Result<String, Error> {
        let tree = self.run(&["write-tree"])?;
        let parent: &[&str] = if self.exists.get() { &["-p", TIP] } else { &[] };
        let commit = self.run(&[&["commit-tree", &tree, "-m", message], parent].concat())?;
        let refspec = format!("{commit}:{}", self.name);
        self.run(&[&["push", "--quiet"], flags, &["origin", &refspec]].concat()).map(|_| commit)
    }

    fn try_pushing(&self) -> Result<(), Error> {
        self.push("A trial", &["--dry-run"]).map(drop)
    }
}

impl GitFolder<'_> {
    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.folder.trim_matches('/')).trim_start_matches('/').into()
    }

    fn scratch(&self) -> Directory {
        Directory(self.branch.scratch.path().into())
    }
}

impl Host for GitFolder<'_> {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let entry = self.branch.run(&["ls-files", "--stage", "--", &self.path(name)])?;
        let Some(blob) = entry.split_whitespace().nth(1) else { return Ok(None) };
        self.scratch().read(&self.branch.run(&["unpack-file", blob])?)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.scratch().write("blob", bytes)?;
        let blob = self.branch.run(&["hash-object", "-w", "--no-filters", "blob"])?;
        let add = ["update-index", "--add", "--cacheinfo", "100644", &blob, &self.path(name)];
        self.branch.run(&add).map(drop)
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        self.branch.run(&["update-index", "--force-remove", "--", &self.path(name)]).map(drop)
    }

    fn commit(&self, message: &str) -> Result<(), Error> {
        let branch = &self.branch;
        if branch.exists.get()
            && branch.run(&["diff-index", "--cached", "--name-only", TIP])?.is_empty()
        {
            return Ok(());
        }
        branch.run(&["update-ref", TIP, &branch.push(message, &[])?])?;
        branch.exists.set(true);
        Ok(())
    }

    fn try_writing(&self) -> Result<(), Error> {
        self.branch.try_pushing()
    }
}
