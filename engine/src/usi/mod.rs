//! The engine's side of USI, on the system's clock and threads.

mod command;
mod options;
mod session;
mod thinking;

use std::fmt::Display;
use std::io::{self, BufRead, Read, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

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
) -> Result<(), SessionError> {
    let output = Output(Arc::new(Mutex::new(output)));
    let mut session = Session::new(output.clone());
    let mut line = Vec::new();
    loop {
        line.clear();
        let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
        if length == 0 {
            session.settle();
            return Ok(());
        }
        if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            session.refuse_long_line(line.starts_with(b"position"));
            continue;
        }
        match session.obey(&String::from_utf8_lossy(&line)) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => return Ok(()),
            Err(error) => {
                output.error(&error);
                return Err(error.into());
            }
        }
    }
}

/// Where the session and its search write, a whole line at a time.
#[derive(Clone)]
struct Output(Arc<Mutex<dyn Write + Send>>);

impl Output {
    fn line(&self, text: impl Display) {
        let mut writer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // If nobody is listening any more, the input is about to end too.
        let _ = writer.write_all(format!("{text}\n").as_bytes()).and_then(|()| writer.flush());
    }

    fn error(&self, error: impl Display) {
        self.line(format_args!("info string Error! {error}"));
    }
}
