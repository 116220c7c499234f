//! A folder in a git branch. Each attempt fetches the branch's tip into a repository of its own,
//! adds one commit and pushes that, so it touches no checkout and never has a reason to force.

use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;
use yonabe_stage::files::FileError;
use yonabe_stage::{Cancel, run_to_end};

use super::{Directory, Host};
use crate::Error;

const PATIENCE: Duration = Duration::from_secs(10 * 60);
const TIP: &str = "refs/tip";

pub(crate) struct Git<'a> {
    scratch: TempDir,
    /// It reaches git by way of the environment, where other users cannot read it.
    remote: String,
    branch: String,
    /// Empty, or ending in a slash.
    folder: String,
    is_born: bool,
    cancel: &'a Cancel,
}

impl<'a> Git<'a> {
    pub(crate) fn fetch(
        remote: String,
        branch: &str,
        folder: &str,
        cancel: &'a Cancel,
    ) -> Result<Self, Error> {
        let scratch = TempDir::new().map_err(FileError::of("write in", &std::env::temp_dir()))?;
        let folder =
            folder.split('/').filter(|it| !it.is_empty()).map(|it| format!("{it}/")).collect();
        let branch = format!("refs/heads/{branch}");
        let mut git = Self { scratch, remote, branch, folder, is_born: false, cancel };
        git.run(&["init", "--quiet", "--template="])?;
        let heads = git.run(&["ls-remote", "origin", &git.branch])?;
        git.is_born = heads.split_whitespace().any(|name| name == git.branch);
        if git.is_born {
            git.run(&[
                "fetch",
                "--quiet",
                "--depth=1",
                "--no-tags",
                "origin",
                &format!("{}:{TIP}", git.branch),
            ])?;
            git.run(&["read-tree", TIP])?;
        }
        Ok(git)
    }

    fn run(&self, arguments: &[&str]) -> Result<String, Error> {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(self.scratch.path());
        for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            command.env_remove(inherited);
        }
        command.env("GIT_TERMINAL_PROMPT", "0").env("GIT_LITERAL_PATHSPECS", "1");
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
        let output = run_to_end(command, PATIENCE, self.cancel);
        Ok(output.map_err(Error::program(&format!("git {}", arguments[0])))?.trim().into())
    }

    fn path(&self, name: &str) -> String {
        format!("{}{name}", self.folder)
    }

    fn desk(&self) -> Directory {
        Directory(self.scratch.path().into())
    }

    /// Pushes a commit of the index.
    fn push(&self, message: &str, flags: &[&str]) -> Result<(), Error> {
        let tree = self.run(&["write-tree"])?;
        let parent: &[&str] = if self.is_born { &["-p", TIP] } else { &[] };
        let commit = self.run(&[&["commit-tree", &tree, "-m", message], parent].concat())?;
        let refspec = format!("{commit}:{}", self.branch);
        self.run(&[&["push", "--quiet"], flags, &["origin", &refspec]].concat()).map(drop)
    }
}

impl Host for Git<'_> {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let entry = self.run(&["ls-files", "--stage", "--", &self.path(name)])?;
        let Some(blob) = entry.split_whitespace().nth(1) else { return Ok(None) };
        self.desk().read(&self.run(&["unpack-file", blob])?)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.desk().write("blob", bytes)?;
        let blob = self.run(&["hash-object", "-w", "--no-filters", "blob"])?;
        self.run(&["update-index", "--add", "--cacheinfo", "100644", &blob, &self.path(name)])
            .map(drop)
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        self.run(&["update-index", "--force-remove", "--", &self.path(name)]).map(drop)
    }

    fn commit(&self, message: &str) -> Result<(), Error> {
        let is_unchanged =
            self.is_born && self.run(&["diff-index", "--cached", "--name-only", TIP])?.is_empty();
        if is_unchanged { Ok(()) } else { self.push(message, &[]) }
    }

    fn try_writing(&self) -> Result<(), Error> {
        self.push("A trial", &["--dry-run"])
    }
}
