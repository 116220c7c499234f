//! Log lines, for standard error and the run's log file, and progress bars below them.

pub mod console;
mod log_file;
mod meter;
pub mod prompt;

use std::io::{self, Write};
use std::path::Path;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use indicatif::{HumanCount, MultiProgress};

use self::log_file::LogFile;
pub use self::meter::Meter;

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static LOG_FILE: OnceLock<Mutex<LogFile>> = OnceLock::new();

pub fn start_logging() {
    tracing_subscriber::fmt().with_writer(|| Everywhere).with_target(false).init();
}

/// From now on, log lines are also kept in `dir`.
pub fn keep_logs(dir: &Path) {
    LOG_FILE.get_or_init(|| LogFile::new(dir).into());
}

/// Such as "1 game" or "1,000 games".
pub fn plural(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

/// Never fails: a closed terminal or a full disk must not end the work, and there is nowhere left
/// to complain of them.
struct Everywhere;

impl Write for Everywhere {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let _ = BARS.suspend(|| io::stderr().write_all(line));
        if let Some(file) = LOG_FILE.get() {
            let _ = file.lock().unwrap_or_else(PoisonError::into_inner).append(line);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
