//! A search in the background, on as many threads as there are searchers.

use std::panic::resume_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::output::Output;
use crate::{
    Bound, Centipawns, Game, Host, Info, Limits, MateSolver, Move, Nodes, Position, Report, Score,
    Searcher, Solution, Stopwatch,
};

/// What the session can tell a search that is under way, and the search's [`Host`].
pub(super) struct Signals {
    output: Output,
    started: Instant,
    /// Unset while pondering.
    clock_started: OnceLock<Instant>,
    infinite: bool,
    stop: AtomicBool,
    /// Whether another search will answer in place of this one.
    is_replaced: AtomicBool,
}

impl Signals {
    pub(super) fn new(output: Output, ponder: bool, infinite: bool) -> Self {
        let started = Instant::now();
        let clock_started = if ponder { OnceLock::new() } else { OnceLock::from(started) };
        let (stop, is_replaced) = Default::default();
        Self { output, started, clock_started, infinite, stop, is_replaced }
    }

    /// Whether the answer is held back until the GUI says more.
    fn awaits_gui(&self) -> bool {
        (self.infinite || self.is_pondering()) && !self.should_stop()
    }
}

impl Host for Signals {
    fn elapsed(&self) -> Duration {
        self.clock_started.get().map_or(Duration::ZERO, Instant::elapsed)
    }

    fn should_stop(&self) -> bool {
        self.stop.load(Acquire)
    }

    fn is_pondering(&self) -> bool {
        self.clock_started.get().is_none()
    }

    fn inform(&self, info: &Info) {
        let Info { rank, depth, selective_depth, score, nodes, .. } = *info;
        let score = usi_score(score);
        let bound = match info.bound {
            Bound::Upper => " upperbound",
            Bound::Lower => " lowerbound",
            Bound::Exact => "",
        };
        let time = self.started.elapsed();
        let nps = u128::from(nodes.0) * 1_000_000 / time.as_micros().max(1);
        self.output.line(format_args!(
            "info depth {depth} seldepth {selective_depth} multipv {rank} score {score}{bound} \
             nodes {nodes} nps {nps} hashfull {} time {} pv{}",
            info.table_permille(),
            time.as_millis(),
            spaced(info.pv),
        ));
    }
}

/// What follows `score` in an `info` line.
pub(super) fn usi_score(score: Score) -> String {
    if score.is_mate() { score.to_string() } else { format!("cp {}", Centipawns::from(score).0) }
}

/// Each move after a space.
fn spaced(moves: &[Move]) -> String {
    moves.iter().map(|mv| format!(" {mv}")).collect()
}

/// A thread that has borrowed the searchers, and owes the GUI an answer.
pub(super) struct Thinking {
    signals: Arc<Signals>,
    thread: JoinHandle<Vec<Searcher>>,
}

impl Thinking {
    /// Runs `think`, and sends the line that it returns as soon as the protocol allows.
    pub(super) fn start(
        signals: Signals,
        mut searchers: Vec<Searcher>,
        think: impl FnOnce(&mut [Searcher], &Signals) -> String + Send + 'static,
    ) -> Self {
        let signals = Arc::new(signals);
        let theirs = Arc::clone(&signals);
        let thread = thread::spawn(move || {
            let answer = think(&mut searchers, &theirs);
            while theirs.awaits_gui() {
                thread::park();
            }
            if !theirs.is_replaced.load(Relaxed) {
                theirs.output.line(answer);
            }
            searchers
        });
        Self { signals, thread }
    }

    pub(super) fn stop(&self) {
        self.signals.stop.store(true, Release);
        self.thread.thread().unpark();
    }

    /// Stops a search that is pondering, and has it give no answer. Says whether it was one.
    pub(super) fn abandon(&self) -> bool {
        let is_pondering = self.signals.is_pondering();
        if is_pondering {
            self.signals.is_replaced.store(true, Relaxed);
            self.stop();
        }
        is_pondering
    }

    pub(super) fn ponder_hit(&self) {
        self.signals.clock_started.get_or_init(Instant::now);
        self.thread.thread().unpark();
    }

    /// Waits for the answer, stopping a search that would never give one by itself.
    pub(super) fn finish(self) -> Vec<Searcher> {
        if self.signals.awaits_gui() {
            self.stop();
        }
        self.thread.join().unwrap_or_else(|panic| resume_unwind(panic))
    }
}

/// Lazy SMP: every searcher searches the same root, and they meet in the table and vote at the end.
pub(super) fn best_move(
    searchers: &mut [Searcher],
    game: &Game,
    limits: &Limits,
    signals: &Signals,
) -> String {
    let (main, helpers) = searchers.split_first_mut().expect("there is at least one thread");
    main.begin(game, limits);
    let open_ended =
        Limits { depth: None, nodes: None, soft_nodes: None, time: None, ..limits.clone() };
    let done = AtomicBool::new(false);
    let help = |helper: &mut Searcher| {
        helper.search(game, &open_ended, &Stopwatch::start(|| done.load(Relaxed)))
    };
    let reports: Vec<_> = thread::scope(|scope| {
        let helpers: Vec<_> = helpers.iter_mut().map(|it| scope.spawn(move || help(it))).collect();
        let main = main.resume(signals).expect("this host never yields");
        done.store(true, Relaxed);
        let joined = helpers.into_iter().map(|it| it.join().unwrap_or_else(|it| resume_unwind(it)));
        [main].into_iter().chain(joined).collect()
    });
    // With several lines or a fixed depth, the user has asked for what the main thread shows.
    let voters = if limits.extra_lines > 0 || limits.depth.is_some() { 1 } else { reports.len() };
    let report = Report::by_vote(&reports[..voters]).expect("there is at least one thread");
    if *report != reports[0] {
        let (score, pv) = (usi_score(report.score), spaced(&report.pv));
        signals.output.line(format_args!("info depth {} score {score} pv{pv}", report.depth));
    }
    match report.pv.get(1) {
        Some(reply) => format!("bestmove {} ponder {reply}", report.choice),
        None => format!("bestmove {}", report.choice),
    }
}

/// The answer to `go mate`.
pub(super) fn checkmate(
    position: &Position,
    hash_mib: usize,
    time: Option<Duration>,
    signals: &Signals,
) -> String {
    let is_over = || signals.should_stop() || time.is_some_and(|time| signals.elapsed() >= time);
    match MateSolver::new(hash_mib).solve(position, Nodes(u64::MAX), &Stopwatch::start(is_over)) {
        Solution::Mate(line) => format!("checkmate{}", spaced(&line)),
        Solution::NoMate => "checkmate nomate".into(),
        Solution::Unknown => "checkmate timeout".into(),
    }
}
