//! Counting nodes, and noticing when to stop.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::Host;

const POLL_INTERVAL: u64 = 512;

/// Why the tree is being unwound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interrupt {
    Stop,
    Yield,
}

/// One slice's account.
pub(super) struct Budget<'a> {
    pub(super) host: &'a dyn Host,
    /// The nodes of all threads, as of their last polls.
    total: &'a AtomicU64,
    max_nodes: u64,
    deadline: Option<Duration>,
    /// This thread's nodes in this slice, and how many of them are in `total`.
    counted: u64,
    published: u64,
    next_poll: u64,
    /// False until there is a searched move to fall back on.
    pub(super) interruptible: bool,
    interrupt: Option<Interrupt>,
}

impl<'a> Budget<'a> {
    pub(super) fn new(
        host: &'a dyn Host,
        total: &'a AtomicU64,
        max_nodes: u64,
        deadline: Option<Duration>,
    ) -> Self {
        Self {
            host,
            total,
            max_nodes,
            deadline,
            counted: 0,
            published: 0,
            next_poll: max_nodes.saturating_sub(total.load(Relaxed)).min(POLL_INTERVAL),
            interruptible: false,
            interrupt: None,
        }
    }

    #[inline]
    pub(super) fn count_node(&mut self) {
        self.counted += 1;
        if self.counted >= self.next_poll {
            self.poll();
        }
    }

    /// Once this is set, every value that the tree returns is meaningless.
    #[inline]
    pub(super) fn interrupt(&self) -> Option<Interrupt> {
        self.interrupt
    }

    /// This thread's nodes in this slice.
    pub(super) fn counted(&self) -> u64 {
        self.counted
    }

    /// The nodes of all threads and slices.
    pub(super) fn total(&mut self) -> u64 {
        let new = self.counted - std::mem::replace(&mut self.published, self.counted);
        self.total.fetch_add(new, Relaxed) + new
    }

    /// Whether the mover's own clock has run for `time`.
    pub(super) fn has_used(&self, time: Duration) -> bool {
        !self.host.is_pondering() && self.host.elapsed() >= time
    }

    #[cold]
    fn poll(&mut self) {
        let left = self.max_nodes.saturating_sub(self.total());
        self.next_poll = self.counted + left.min(POLL_INTERVAL);
        if !self.interruptible || self.interrupt.is_some() {
            return;
        }
        if left == 0 || self.should_stop() {
            self.interrupt = Some(Interrupt::Stop);
        } else if self.host.should_yield() {
            self.interrupt = Some(Interrupt::Yield);
        }
    }
}

/// The mate solver runs within a search, and stops at the same deadline.
impl Host for Budget<'_> {
    fn elapsed(&self) -> Duration {
        self.host.elapsed()
    }

    fn should_stop(&self) -> bool {
        self.host.should_stop() || self.deadline.is_some_and(|time| self.has_used(time))
    }
}
