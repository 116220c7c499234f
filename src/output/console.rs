//! A command's results and remarks. Unlike `println!`, these let the work go on when nobody reads
//! them, as after `| head`.

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

use anyhow::bail;

static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Writes a line to standard output. [`check`] tells whether that worked.
macro_rules! say {
    ($($words:tt)+) => { $crate::output::console::say_line(format_args!($($words)+)) };
}

/// Writes a line to standard error.
macro_rules! remark {
    ($($words:tt)+) => { $crate::output::console::remark_line(format_args!($($words)+)) };
}

pub(crate) use remark;
pub(crate) use say;

pub fn say_line(line: fmt::Arguments) {
    if let Err(error) = writeln!(io::stdout(), "{line}")
        && error.kind() != ErrorKind::BrokenPipe
    {
        FAILURE.get_or_init(|| error);
    }
}

pub fn remark_line(line: fmt::Arguments) {
    // There is nowhere left to complain of a failure.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Fails if a result was lost that somebody was waiting for.
pub fn check() -> anyhow::Result<()> {
    match FAILURE.get() {
        Some(error) => bail!("standard output could not be written: {error}"),
        None => Ok(()),
    }
}
