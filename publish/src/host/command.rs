//! A folder that the user's own program uploads.

use std::path::Path;
use std::time::Duration;

use yonabe_stage::files::FileError;
use yonabe_stage::{Cancel, CommandLine, run_to_end};

use super::{Directory, Host};
use crate::Error;

const TIMEOUT: Duration = Duration::from_secs(15 * 60);

pub(crate) struct Uploader<'a> {
    line: CommandLine,
    here: &'a Path,
    outbox: Directory,
    cancel: &'a Cancel,
}

impl<'a> Uploader<'a> {
    /// `command` runs in `here`, which is absolute.
    pub(crate) fn new(
        command: &str,
        name: &str,
        here: &'a Path,
        cancel: &'a Cancel,
    ) -> Result<Self, Error> {
        let outbox = Directory(here.join("outbox").join(name));
        Ok(Self { line: CommandLine::parse(command, here)?, here, outbox, cancel })
    }
}

impl Host for Uploader<'_> {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.outbox.read(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.outbox.write(name, bytes)
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        self.outbox.remove(name)
    }

    fn commit(&self, _message: &str) -> Result<(), Error> {
        let mut command = self.line.command(self.here);
        command.arg(&self.outbox.0);
        run_to_end(command, TIMEOUT, self.cancel).map(drop).map_err(Error::program("the command"))
    }

    fn try_writing(&self) -> Result<(), Error> {
        let program = &self.line.program;
        let path = std::env::var_os("PATH").unwrap_or_default();
        let mut places = std::env::split_paths(&path).map(|folder| folder.join(program));
        let exists = |it: &Path| {
            it.is_file() || it.with_extension(std::env::consts::EXE_EXTENSION).is_file()
        };
        if !exists(program) && !places.any(|place| exists(&place)) {
            return Err(FileError::of("find", program)(std::io::ErrorKind::NotFound.into()).into());
        }
        self.outbox.try_writing()
    }
}
