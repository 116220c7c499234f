use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const YONABE: &str = env!("CARGO_BIN_EXE_yonabe");
pub const YONABE_USI: &str = env!("CARGO_BIN_EXE_yonabe-usi");

/// A variable that tells the processes of one [`Folder`] from all others.
pub const MARK: &str = "YONABE_TEST_FOLDER";

/// Long enough for anything that is going to happen.
const PATIENCE: Duration = Duration::from_secs(120);

/// A command that can reach none of this machine's services, such as to keep it awake.
pub fn isolated(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command
        .env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:")
        .env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    command.env_remove("XDG_CURRENT_DESKTOP");
    command
}

pub fn shared(name: &str) -> String {
    format!("{}/../shared/data/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn wait_until(what: &str, holds: impl FnMut() -> bool) {
    poll(Duration::from_millis(20), what, holds);
}

/// For what holds only for an instant.
pub fn wait_closely(what: &str, holds: impl FnMut() -> bool) {
    poll(Duration::from_micros(100), what, holds);
}

fn poll(interval: Duration, what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(interval);
    }
}

/// An empty folder to run `yonabe` in. Commands are words with spaces between, or `|` if a word
/// has spaces.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("夜なべ ").tempdir().unwrap())
    }

    pub fn copy(&self) -> Self {
        let (copy, mut archive) = (Self::new(), tar::Builder::new(Vec::new()));
        archive.append_dir_all("", self.0.path()).unwrap();
        tar::Archive::new(&archive.into_inner().unwrap()[..]).unpack(copy.path("")).unwrap();
        copy
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// A shell script that stands in for a program, for a command with [`Self::mocked_path`].
    #[cfg(target_os = "linux")]
    pub fn mock(&self, program: &str, script: &str) {
        // A file that we wrote ourselves could still be open in another test's child, and be busy.
        self.write("mocks/draft", format!("#!/bin/sh\n{script}\n"));
        let mut install = Command::new("install");
        install.args(["draft", program]).current_dir(self.path("mocks"));
        assert!(install.status().unwrap().success());
    }

    #[cfg(target_os = "linux")]
    pub fn mocked_path(&self) -> String {
        format!("{}:{}", self.path("mocks").display(), std::env::var("PATH").unwrap())
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = isolated(YONABE);
        command.args(words.split(if words.contains('|') { '|' } else { ' ' }));
        command.current_dir(self.0.path()).env(MARK, self.path(""));
        command
    }

    /// Standard output and then standard error, of a command that has to succeed.
    pub fn run(&self, words: &str) -> String {
        let Output { stdout, stderr, .. } = self.expect(words, true);
        String::from_utf8([stdout, stderr].concat()).unwrap()
    }

    pub fn json(&self, words: &str) -> Value {
        serde_json::from_slice(&self.expect(words, true).stdout).unwrap()
    }

    /// Standard error, of a command that has to fail.
    pub fn refusal(&self, words: &str) -> String {
        String::from_utf8(self.expect(words, false).stderr).unwrap()
    }

    pub fn spawn(&self, words: &str) -> Process {
        Process::start(self.command(words))
    }

    fn expect(&self, words: &str, success: bool) -> Output {
        let output = self.command(words).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.success(), success, "yonabe {words}\n{errors}");
        output
    }
}

/// A child to talk to, which is killed when the test ends.
pub struct Process {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    pub fn start(mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
    }

    /// Every line up to and including the first that begins with `start`.
    pub fn read_until(&mut self, start: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for line in (&mut self.output).lines() {
            lines.push(line.unwrap());
            if lines[lines.len() - 1].starts_with(start) {
                return lines;
            }
        }
        panic!("the output ended without {start:?}: {lines:?}")
    }

    /// The rest of the first line that begins with `start`, after sending `lines`.
    pub fn ask(&mut self, lines: &str, start: &str) -> String {
        self.send(lines);
        self.read_until(start).pop().unwrap()[start.len()..].trim().into()
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Whether it ended well.
    pub fn finish(&mut self) -> bool {
        wait_until("the process ends", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().success()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
