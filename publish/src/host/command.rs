//! A folder that the user's own program uploads.

use std::io::ErrorKind;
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
        if self.line.find().is_none() {
            let (program, exists) = (&self.line.program, self.line.program.is_file());
            let cause = if exists { ErrorKind::PermissionDenied } else { ErrorKind::NotFound };
            return Err(
                FileError::of(if exists { "run" } else { "find" }, program)(cause.into()).into()
            );
        }
        self.outbox.try_writing()
    }
}
