//! What a search needs from the world. In a browser there is no system clock and a busy worker
//! hears no message, so the search asks its caller for both.

use std::time::{Duration, Instant};

use super::table::{Bound, Table};
use crate::{Move, Nodes, Position, Score};

/// The caller's side of a search. It is polled every few hundred nodes.
pub trait Host {
    /// How long the mover's clock has been running.
    fn elapsed(&self) -> Duration;

    /// Whether to finish now, with the best move so far.
    fn should_stop(&self) -> bool;

    /// Whether to end this slice, so that [`Searcher::resume`](crate::Searcher::resume) returns
    /// and can be called again.
    fn should_yield(&self) -> bool {
        false
    }

    /// Whether this is still the opponent's time, during which no time limit applies.
    fn is_pondering(&self) -> bool {
        false
    }

    /// Hears of each line as the search settles on it.
    fn inform(&self, _info: &Info) {}

    /// Sees each position that the search evaluates.
    fn observe(&self, _position: &Position) {}
}

/// A line that the search has found.
#[derive(Clone, Copy)]
pub struct Info<'a> {
    /// 1 for the best line, 2 for the next, and so on.
    pub rank: usize,
    /// The iteration that found it.
    pub depth: u8,
    /// The farthest ply that a principal variation has reached.
    pub selective_depth: u8,
    /// Its score.
    pub score: Score,
    /// Whether the score is exact.
    pub bound: Bound,
    /// The nodes so far, over all threads.
    pub nodes: Nodes,
    /// The moves.
    pub pv: &'a [Move],
    pub(super) table: &'a Table,
}

impl Info<'_> {
    /// How full the transposition table is, in thousandths.
    pub fn table_permille(&self) -> usize {
        self.table.permille_full()
    }
}

/// A [`Host`] on the system clock, for everywhere but the browser.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch<F> {
    started: Instant,
    should_stop: F,
}

impl<F: Fn() -> bool> Stopwatch<F> {
    /// Starts timing now. The search also ends as soon as `should_stop` says so.
    pub fn start(should_stop: F) -> Self {
        Self { started: Instant::now(), should_stop }
    }
}

impl<F: Fn() -> bool> Host for Stopwatch<F> {
    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn should_stop(&self) -> bool {
        (self.should_stop)()
    }
}
