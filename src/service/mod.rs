//! Having the system start the daemon whenever the user logs in.
//!
//! A [`Manager`] is one system's format and commands. Each compiles and is tested on every system.

mod launchd;
mod systemd;
mod task_scheduler;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use etcetera::BaseStrategy;
use tempfile::NamedTempFile;
use yonabe_stage::files::{self, FileError};
use yonabe_stage::{Cancel, CommandLine, run_to_end};

use self::launchd::Launchd;
use self::systemd::Systemd;
use self::task_scheduler::TaskScheduler;

/// For any one command of a manager's.
const TIMEOUT: Duration = Duration::from_secs(120);

/// What is to be started. The paths are absolute.
#[derive(Clone)]
pub struct Service {
    pub program: String,
    /// The run's directory.
    pub dir: String,
    /// The working directory, where relative paths to engines start.
    pub here: String,
    pub environment: Vec<(String, String)>,
}

/// Runs a program with these arguments, and gives its output.
type Tool<'a> = &'a dyn Fn(&str, &[&str]) -> anyhow::Result<String>;

trait Manager {
    /// The file that defines the service.
    fn file(&self) -> &Path;

    /// The text of that file.
    fn define(&self, service: &Service) -> String;

    /// Has the system take the file up, in place of any earlier version, and start it now.
    fn start(&self, service: &Service, tool: Tool) -> anyhow::Result<()>;

    /// Has the system end the service and forget it. It is no error if it knows of none.
    fn forget(&self, tool: Tool) -> anyhow::Result<()>;

    /// What the user should know once it is installed.
    fn advice(&self, service: &Service) -> Vec<String>;
}

/// The user's one service, whether or not it is installed.
pub struct Installation<'a> {
    manager: Box<dyn Manager>,
    /// Holds the directory of the run that it serves.
    record: PathBuf,
    tool: Tool<'a>,
}

impl Installation<'_> {
    pub fn of_this_user() -> anyhow::Result<Self> {
        let folders = etcetera::choose_base_strategy().context("there is no home folder")?;
        let (home, config) = (folders.home_dir(), &folders.config_dir());
        let manager: Box<dyn Manager> = match std::env::consts::OS {
            "windows" => Box::new(TaskScheduler::of_this_user(config)?),
            "macos" => Box::new(Launchd::new(home)),
            _ => Box::new(Systemd::new(config)),
        };
        Ok(Self { manager, record: config.join("yonabe").join("service-dir"), tool: &run_tool })
    }

    pub fn file(&self) -> &Path {
        self.manager.file()
    }

    /// The directory of the run that it serves, unless it is not installed or was made by hand.
    pub fn dir(&self) -> Option<String> {
        fs::read_to_string(&self.record).ok().filter(|_| self.file().exists())
    }

    /// Starts it too, and gives advice. After a failure, the service is as it was before.
    pub fn install(&self, service: &Service) -> anyhow::Result<Vec<String>> {
        let (file, served) = (self.file(), self.dir());
        ensure!(
            !file.exists() || served.as_ref() == Some(&service.dir),
            "{} already starts {}; `yonabe service uninstall` removes it",
            file.display(),
            served.map_or("a daemon".into(), |dir| format!("the run in {dir}"))
        );
        let Service { program, dir, here, environment } = service;
        let paths =
            [("the program's path", program), ("the run's path", dir), ("this folder", here)];
        for (name, text) in paths.into_iter().chain(environment.iter().map(|(a, b)| (&**a, b))) {
            ensure!(!text.contains(char::is_control), "{name} has a line break or the like in it");
        }

        let earlier =
            served.map(|_| fs::read(file)).transpose().map_err(FileError::of("read", file))?;
        files::write_atomically(&self.record, dir.as_bytes())?;
        write_privately(file, self.manager.define(service).as_bytes())?;
        if let Err(error) = self.manager.start(service, self.tool) {
            match earlier {
                Some(earlier) => write_privately(file, &earlier)?,
                None => {
                    // A manager that could not start it may well fail at this too, for the same cause.
                    let _ = self.manager.forget(self.tool);
                    self.remove_files()?;
                }
            }
            return Err(error.context("the service cannot be started"));
        }
        Ok(self.manager.advice(service))
    }

    pub fn uninstall(&self) -> anyhow::Result<()> {
        self.manager.forget(self.tool).context("the service cannot be removed")?;
        self.remove_files()
    }

    fn remove_files(&self) -> anyhow::Result<()> {
        Ok(files::remove(self.file()).and_then(|()| files::remove(&self.record))?)
    }
}

fn run_tool(program: &str, arguments: &[&str]) -> anyhow::Result<String> {
    let mut command = CommandLine::new(program).command(Path::new("."));
    command.args(arguments);
    let output = run_to_end(command, TIMEOUT, &Cancel::default());
    Ok(output.with_context(|| format!("`{program} {}`", arguments.join(" ")))?.trim().into())
}

/// Only the user may read a temporary file, and the environment in this one may hold secrets.
fn write_privately(path: &Path, contents: &[u8]) -> files::Result<()> {
    let folder = path.parent().expect("it is within the home folder");
    files::create_dir(folder)?;
    let write = || -> io::Result<()> {
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.write_all(contents)?;
        files::put_in_place(draft, path, true)
    };
    write().map_err(FileError::of("write", path))
}

/// `text` for an XML element, in ASCII, which no reader can take for another encoding.
fn xml(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '\u{80}'.. => format!("&#{};", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}

/// For a manager that keeps the environment in its file.
fn copied_variables(Service { environment, .. }: &Service) -> String {
    let names: Vec<_> = environment.iter().map(|(name, _)| name.as_str()).collect();
    format!("That file, which only you can read, has a copy of {}.", names.join(", "))
}
