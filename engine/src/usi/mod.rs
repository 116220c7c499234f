//! The engine's side of USI, on the system's clock and threads.

mod champion;
mod command;
mod go;
mod options;
mod output;
mod session;
mod thinking;

use std::io::{self, BufRead, Read, Write};
use std::ops::ControlFlow;

pub use self::champion::FindChampion;
use self::output::Output;
use self::session::Session;
use crate::LoadError;

/// A longer line is refused. A game of 10,000 moves fits.
const MAX_LINE_BYTES: u64 = 1 << 16;

/// Why a session could not go on.
#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    /// Commands could not be read.
    #[error("cannot read commands: {0}")]
    Input(#[from] io::Error),
    /// There is no net to play with. Playing on with another would hide the mistake.
    #[error(transparent)]
    Net(#[from] LoadError),
}

/// Plays as a USI engine until `quit` or the end of `input`.
///
/// A line that makes no sense is answered with `info string Error!` and the cause.
pub fn serve(
    mut input: impl BufRead,
    output: impl Write + Send + 'static,
    find_champion: FindChampion,
) -> Result<(), SessionError> {
    let output = Output::new(output);
    let mut session = Session::new(output.clone(), find_champion);
    let mut line = Vec::new();
    loop {
        line.clear();
        let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
        if length == 0 {
            session.await_answer();
            return Ok(());
        }
        if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            output.error(format_args!("a line is longer than {MAX_LINE_BYTES} bytes"));
            if line.starts_with(b"position") {
                session.forget_position();
            }
            continue;
        }
        match session.handle(&String::from_utf8_lossy(&line)) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => return Ok(()),
            Err(error) => {
                output.error(&error);
                return Err(error.into());
            }
        }
    }
}
