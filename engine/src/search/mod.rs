//! Alpha-beta search.
//!
//! `root` deepens iteratively. `node` opens a node and `moves` loops over its moves, asking
//! `picker` for the order, `pruning` what to skip and `reduction` how deep to go. `quiescence`
//! takes over at the horizon. `lessons` notes what the [policy](crate::policy) is trained on.

mod budget;
mod candidate;
mod correction;
mod history;
mod host;
mod lessons;
mod limits;
mod line;
mod memory;
mod moves;
mod node;
mod parameters;
mod picker;
mod pruning;
mod quiescence;
mod ranking;
mod reduction;
mod report;
mod root;
mod root_mate;
mod table;
mod tree;
mod value;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub use host::{Host, Info, Stopwatch};
pub use limits::{Clock, Limits, TimeLimit};
pub use parameters::{Parameter, Parameters};
pub use report::Report;
pub use table::Bound;

use self::budget::Budget;
use self::correction::Corrections;
use self::history::History;
use self::line::Line;
use self::picker::Ordering;
use self::root::Root;
use self::table::Table;
use self::tree::Tree;
use self::value::MAX_PLY;
use crate::board::NonPromotions;
use crate::eval::Incremental;
use crate::policy::{Lesson, Policy};
use crate::{Evaluator, Game, Net, Simd};

/// What the threads of one engine have in common.
struct Shared {
    evaluator: Evaluator,
    table: Table,
    nodes: AtomicU64,
}

/// One thread's search, with what it remembers from move to move.
///
/// Without a time limit or helpers, the same calls always give the same reports.
///
/// ```
/// use yonabe_engine::{Evaluator, Limits, Score, Searcher, Stopwatch};
/// let game = "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1".parse()?;
/// let mut searcher = Searcher::new(Evaluator::Handwritten, 1);
/// let report = searcher.search(&game, &Limits::depth(3), &Stopwatch::start(|| false));
/// assert_eq!((report.choice.to_string(), report.score), ("G*5b".into(), Score::mate_in(1)));
/// # Ok::<(), yonabe_engine::GameError>(())
/// ```
pub struct Searcher {
    shared: Arc<Shared>,
    is_helper: bool,
    evaluator: Incremental,
    params: Parameters,
    ordering: Ordering,
    corrections: Corrections,
    line: Box<Line>,
    root: Option<Root>,
    lessons: Option<Vec<Lesson>>,
}

impl Searcher {
    /// A searcher with a transposition table of `hash_mib` MiB, and at least one.
    pub fn new(evaluator: Evaluator, hash_mib: usize) -> Self {
        let shared = Shared { evaluator, table: Table::new(hash_mib), nodes: AtomicU64::new(0) };
        Self::sharing(Arc::new(shared), false)
    }

    /// Another searcher on the same table, for lazy SMP.
    ///
    /// [`begin`](Self::begin) this searcher and its helpers on one game, [`resume`](Self::resume)
    /// each on a thread of its own, and have the helpers' hosts stop them when this one returns.
    pub fn helper(&self) -> Self {
        let mut helper = Self::sharing(Arc::clone(&self.shared), true);
        helper.set_parameters(self.params);
        helper.set_policy(self.ordering.policy.clone());
        helper
    }

    /// Has it search with other constants than the tuned ones.
    pub fn set_parameters(&mut self, params: Parameters) {
        (self.params, self.ordering.params) = (params, params);
    }

    /// Has it order quiet moves by another policy than the shipped one.
    pub fn set_policy(&mut self, policy: Policy) {
        self.ordering.policy = policy;
    }

    /// Searches, and adds to `lessons` a sample of the nodes at which a quiet move was the best.
    pub fn teach(
        &mut self,
        game: &Game,
        limits: &Limits,
        host: &dyn Host,
        lessons: &mut Vec<Lesson>,
    ) -> Report {
        self.lessons = Some(Vec::new());
        let report = self.search(game, limits, host);
        lessons.extend(self.lessons.take().into_iter().flatten());
        report
    }

    fn sharing(shared: Arc<Shared>, is_helper: bool) -> Self {
        let simd = shared.evaluator.net().map_or_else(Simd::best, Net::simd);
        Self {
            evaluator: Incremental::new(&shared.evaluator, MAX_PLY),
            shared,
            is_helper,
            params: Parameters::default(),
            corrections: Corrections::new(),
            ordering: Ordering {
                params: Parameters::default(),
                history: History::new(),
                non_promotions: NonPromotions::Useful,
                stack: Vec::new(),
                sets: Vec::new(),
                policy: Policy::default().with_simd(simd),
            },
            line: Box::new(Line::new()),
            root: None,
            lessons: None,
        }
    }

    /// Forgets everything, as between games.
    pub fn clear(&mut self) {
        if !self.is_helper {
            self.shared.table.clear();
        }
        self.ordering.history.clear();
        self.corrections.clear();
    }

    /// Searches the current position of `game` until a limit is reached or `host` stops it.
    pub fn search(&mut self, game: &Game, limits: &Limits, host: &dyn Host) -> Report {
        self.begin(game, limits);
        loop {
            if let Some(report) = self.resume(host) {
                return report;
            }
        }
    }

    /// Sets up a search, for [`resume`](Self::resume) to run in slices.
    pub fn begin(&mut self, game: &Game, limits: &Limits) {
        if !self.is_helper {
            self.shared.table.new_search();
            self.shared.nodes.store(0, Relaxed);
        }
        self.evaluator.reset(game.position());
        self.line.reset(game);
        self.ordering.non_promotions =
            if limits.exhaustive { NonPromotions::All } else { NonPromotions::Useful };
        self.ordering.stack.clear();
        self.root = Some(Root::new(game, limits));
    }

    /// Goes on with the search until it is over, or gives `None` if `host` ends the slice first.
    ///
    /// # Panics
    /// If no search has [begun](Self::begin) since the last report.
    pub fn resume(&mut self, host: &dyn Host) -> Option<Report> {
        let root = self.root.as_mut().expect("a search has begun");
        let deadline = root.plan.map(|plan| plan.deadline);
        let mut tree = Tree {
            params: &self.params,
            table: &self.shared.table,
            corrections: &mut self.corrections,
            evaluator: &mut self.evaluator,
            ordering: &mut self.ordering,
            line: &mut self.line,
            lessons: self.lessons.as_mut(),
            budget: Budget::new(host, &self.shared.nodes, root.max_nodes, deadline),
            selective: root.selective,
            declaration: root.declaration,
            root_depth: 0,
            ply: 0,
            farthest_ply: 0,
        };
        let report = root.deepen(&mut tree)?;
        self.root = None;
        Some(report)
    }
}
