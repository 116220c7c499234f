//! Writing to the GUI.

use std::fmt::Display;
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

/// Where the session and its search write, a whole line at a time.
#[derive(Clone)]
pub(super) struct Output(Arc<Mutex<dyn Write + Send>>);

impl Output {
    pub(super) fn new(writer: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(writer)))
    }

    pub(super) fn line(&self, text: impl Display) {
        let mut writer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // If nobody is listening any more, the input is about to end too.
        let _ = writer.write_all(format!("{text}\n").as_bytes()).and_then(|()| writer.flush());
    }

    pub(super) fn error(&self, error: impl Display) {
        self.line(format_args!("info string Error! {error}"));
    }
}
