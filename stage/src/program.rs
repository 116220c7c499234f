//! Running another program to its end.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::{Cancel, Cancelled, ProcessGroup, Uptime};

/// How long its pipes get to empty, in case something that left its process group holds them open.
const DRAIN: Duration = Duration::from_secs(2);
/// Of each stream, the last this many bytes are kept at least.
const KEPT_BYTES: usize = 1 << 20;
const QUOTED_LINES: usize = 8;
const QUOTED_CHARS: usize = 200;

/// Why a program did not end well.
#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    /// It could not be started, or waited for.
    #[error("{program} cannot be run: {cause}")]
    Start {
        /// Its name or path.
        program: String,
        /// What the system said.
        cause: io::Error,
    },
    /// It ended badly.
    #[error("it ended with {status}{last_words}")]
    Failed {
        /// How.
        status: ExitStatus,
        /// The end of its output, ready to follow a sentence.
        last_words: String,
    },
    /// It was killed for taking too long.
    #[error("it was killed after {} s{last_words}", limit.as_secs())]
    TimedOut {
        /// The time that it had.
        limit: Duration,
        /// The end of its output, ready to follow a sentence.
        last_words: String,
    },
    /// It was killed on request.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Runs `command` with no input for at most `limit`, and gives the end of its standard output.
/// Nothing that it started is left running.
pub fn run_to_end(
    mut command: Command,
    limit: Duration,
    cancel: &Cancel,
) -> Result<String, ProgramError> {
    let program = command.get_program().display().to_string();
    let refused = |cause| ProgramError::Start { program: program.clone(), cause };
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut group, mut child) = ProcessGroup::spawn(&mut command).map_err(refused)?;
    let stdout = gather(child.stdout.take().expect("stdout is piped"));
    let stderr = gather(child.stderr.take().expect("stderr is piped"));

    let (sender, events) = mpsc::channel();
    let on_exit = sender.clone();
    let _waiter = cancel.on_cancel(move || drop(sender.send(None)));
    let reaper = std::thread::spawn(move || drop(on_exit.send(Some(child.wait()))));
    let ending = receive_within(&events, limit).flatten().transpose();
    group.kill();
    reaper.join().expect("waiting does not panic");

    let [stdout, stderr] = [stdout, stderr].map(|it| it.recv_timeout(DRAIN).unwrap_or_default());
    let last_words = quote(if stderr.trim().is_empty() { &stdout } else { &stderr });
    match ending.map_err(refused)? {
        Some(status) if status.success() => Ok(stdout),
        _ if cancel.is_cancelled() => Err(Cancelled.into()),
        Some(status) => Err(ProgramError::Failed { status, last_words }),
        None => Err(ProgramError::TimedOut { limit, last_words }),
    }
}

/// A channel's own timer may run on while the machine sleeps, so it is set again for what is left.
fn receive_within<T>(channel: &Receiver<T>, limit: Duration) -> Option<T> {
    let started = Uptime::now();
    loop {
        match channel.recv_timeout(limit.checked_sub(started.elapsed())?) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return received.ok(),
        }
    }
}

/// Reads `pipe` on a thread of its own, and sends the end of it once it closes.
fn gather(mut pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut kept = Vec::new();
        while (&mut pipe).take(KEPT_BYTES as u64).read_to_end(&mut kept).is_ok_and(|n| n > 0) {
            kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
        }
        // Nobody is left to tell if the wait for this has run out.
        let _ = sender.send(String::from_utf8_lossy(&kept).into_owned());
    });
    receiver
}

fn quote(output: &str) -> String {
    let lines: Vec<_> = output.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(QUOTED_LINES)..];
    let show =
        |line: &&str| format!("\n  | {:.QUOTED_CHARS$}", line.replace(char::is_control, " "));
    last.iter().map(show).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, limit: Duration) -> Result<String, String> {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        run_to_end(command, limit, &Cancel::default()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_flood_of_output_blocks_nothing_and_its_end_is_kept() {
        let output = shell("head -c 5000000 /dev/zero; echo end", Duration::MAX).unwrap();
        assert!(output.ends_with("end\n") && output.len() <= KEPT_BYTES);
    }

    #[test]
    fn a_failure_is_told_in_its_own_words() {
        let error = shell("echo fine; echo no GPU >&2; exit 3", Duration::MAX).unwrap_err();
        assert_eq!(error, "it ended with exit status: 3\n  | no GPU");
    }

    #[test]
    fn a_program_that_hangs_is_killed_with_its_children() {
        let error = shell("echo stuck; sleep 600 & sleep 600", Duration::from_secs(1)).unwrap_err();
        // The output comes only once the last of them has let go of the pipe.
        assert_eq!(error, "it was killed after 1 s\n  | stuck");
    }
}
