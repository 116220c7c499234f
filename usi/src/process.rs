//! A child process whose pipes cannot block the caller.
//!
//! Three small threads do the blocking: one writes, one reads, one drains standard error. Each
//! ends when its pipe closes.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use yonabe_stage::{Cancel, ProcessGroup, Uptime};

use crate::Problem;
use crate::text::{Lines, Tail};

/// How long a process that is leaving gets to finish.
const EXIT_GRACE: Duration = Duration::from_millis(250);
/// How long output piles up between reads while [`Process::gather`] is on.
const GATHER_INTERVAL: Duration = Duration::from_millis(2);
/// Unread chunks that we hold. Past these, a flooding engine waits on its own pipe.
const QUEUED_CHUNKS: usize = 16;
const CHUNK_BYTES: usize = 64 * 1024;

/// A reply that is due.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline {
    awaited: &'static str,
    start: Uptime,
    limit: Duration,
}

impl Deadline {
    pub fn new(awaited: &'static str, limit: Duration) -> Self {
        Self { awaited, start: Uptime::now(), limit }
    }

    /// Makes it `limit` from its start.
    pub fn move_to(&mut self, limit: Duration) {
        self.limit = limit;
    }

    fn remaining(&self) -> Result<Duration, Problem> {
        let timeout = Problem::Timeout { awaited: self.awaited, limit: self.limit };
        self.limit.checked_sub(self.start.elapsed()).ok_or(timeout)
    }
}

#[derive(Debug)]
pub(crate) struct Process {
    child: Child,
    group: ProcessGroup,
    /// How the child ended, once it has been waited for.
    status: Option<String>,
    input: Sender<String>,
    /// Chunks of standard output, and then `None`. An empty chunk only wakes the reader.
    output: Receiver<Option<Vec<u8>>>,
    waker: SyncSender<Option<Vec<u8>>>,
    has_closed: bool,
    gathering: Arc<AtomicBool>,
    lines: Lines,
    last_words: Tail,
    stderr: Arc<Mutex<Tail>>,
    /// Carries nothing, and disconnects when standard error closes.
    stderr_open: Receiver<()>,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (group, mut child) = ProcessGroup::spawn(&mut command)?;
        let stdin = child.stdin.take().expect("stdin is piped");
        let stdout = child.stdout.take().expect("stdout is piped");
        let stderr = child.stderr.take().expect("stderr is piped");
        let (input, texts) = mpsc::channel();
        let (chunks, output) = mpsc::sync_channel(QUEUED_CHUNKS);
        let (held_open, stderr_open) = mpsc::channel();
        let process = Self {
            child,
            group,
            status: None,
            input,
            output,
            waker: chunks.clone(),
            has_closed: false,
            gathering: Arc::default(),
            lines: Lines::default(),
            last_words: Tail::default(),
            stderr: Arc::default(),
            stderr_open,
        };
        let (gathering, tail) = (process.gathering.clone(), process.stderr.clone());
        background("usi-write", move || write_input(stdin, &texts))?;
        background("usi-read", move || read_output(stdout, &chunks, &gathering))?;
        background("usi-stderr", move || read_errors(stderr, &tail, held_open))?;
        Ok(process)
    }

    /// Queues whole lines. If they cannot be written, the wait for the reply finds that out.
    pub fn send(&self, text: impl Into<String>) {
        let _ = self.input.send(text.into());
    }

    /// Trades latency for fewer wake-ups. Engines flush every line, and waking for each of 100,000
    /// a second would take the processor from them.
    pub fn gather(&self, on: bool) {
        self.gathering.store(on, Ordering::Relaxed);
    }

    /// The next line of standard output.
    pub fn line(&mut self, deadline: &Deadline, cancel: &Cancel) -> Result<Cow<'_, str>, Problem> {
        while self.lines.is_empty() {
            if cancel.is_cancelled() {
                return Err(Problem::Cancelled);
            } else if self.has_closed {
                self.await_exit();
                return Err(Problem::Exited(self.kill().into()));
            }
            // A queue that is full wakes us anyway.
            let waker = self.waker.clone();
            let _waiter = cancel.on_cancel(move || drop(waker.try_send(Some(Vec::new()))));
            if let Ok(chunk) = self.output.recv_timeout(deadline.remaining()?) {
                self.accept(chunk)?;
            }
        }
        Ok(self.lines.pop())
    }

    /// Drops output that has already arrived, since it cannot answer a question not yet asked.
    pub fn discard_output(&mut self) -> Result<(), Problem> {
        for _ in 0..=QUEUED_CHUNKS {
            let Ok(chunk) = self.output.try_recv() else { break };
            self.accept(chunk)?;
        }
        self.lines.discard();
        Ok(())
    }

    fn accept(&mut self, chunk: Option<Vec<u8>>) -> Result<(), Problem> {
        self.has_closed |= chunk.is_none();
        let chunk = chunk.unwrap_or_default();
        self.last_words.push(&chunk);
        self.lines.push(&chunk)
    }

    /// Standard error closes on exit, and unlike the child's status can be awaited with a limit.
    fn await_exit(&self) {
        // Closed or not, the caller goes on to kill.
        let _ = self.stderr_open.recv_timeout(EXIT_GRACE);
    }

    /// Ends the child and its descendants, and says how it ended.
    fn kill(&mut self) -> &str {
        self.status.get_or_insert_with(|| {
            self.group.kill();
            // This fails only if the child has already gone.
            let _ = self.child.kill();
            self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
        })
    }

    pub fn has_garbled(&self) -> bool {
        self.lines.garbled
    }

    pub fn has_ended(&self) -> bool {
        self.status.is_some()
    }

    /// Kills the child, and returns the ends of its standard output and standard error.
    pub fn abandon(&mut self) -> (String, String) {
        self.kill();
        self.await_exit();
        let stderr = self.stderr.lock().unwrap_or_else(PoisonError::into_inner);
        (self.last_words.quote(), stderr.quote())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.has_ended() {
            self.send("quit\n");
            self.await_exit();
            self.kill();
        }
    }
}

fn background(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name(name.into()).spawn(work).map(drop)
}

fn write_input(mut stdin: ChildStdin, texts: &Receiver<String>) {
    for text in texts {
        // The reader reports a child that has gone, with its last words.
        let _ = stdin.write_all(text.as_bytes());
    }
}

fn read_output(stdout: ChildStdout, chunks: &SyncSender<Option<Vec<u8>>>, gathering: &AtomicBool) {
    for chunk in read_chunks(stdout) {
        let pipe_is_slack = chunk.len() < CHUNK_BYTES / 2;
        if chunks.send(Some(chunk)).is_err() {
            return;
        }
        if pipe_is_slack && gathering.load(Ordering::Relaxed) {
            thread::sleep(GATHER_INTERVAL);
        }
    }
    // Nobody is left to tell if the process has been dropped.
    let _ = chunks.send(None);
}

fn read_errors(stderr: ChildStderr, tail: &Mutex<Tail>, _held_open: Sender<()>) {
    for chunk in read_chunks(stderr) {
        tail.lock().unwrap_or_else(PoisonError::into_inner).push(&chunk);
    }
}

/// Whatever has arrived, again and again, until the pipe closes or breaks.
fn read_chunks(mut pipe: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut buffer = vec![0; CHUNK_BYTES];
    std::iter::from_fn(move || {
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return None,
                Ok(length) => return Some(buffer[..length].to_vec()),
            }
        }
    })
}
