//! Iterative deepening. All its state is in [`Root`], so a search can stop between any two nodes
//! and go on later: the root move in progress starts again, and finds its work in the table.

use std::cmp::Reverse;

use super::budget::Interrupt;
use super::limits::TimePlan;
use super::moves::Attempt;
use super::node::Query;
use super::picker::{Breadth, Picker, Quiets};
use super::reduction::PLY;
use super::root_mate::RootMate;
use super::tree::{Pv, Tree};
use super::value::{Depth, INFINITE, MAX_PLY, Value, is_decisive, mate_at, to_score};
use super::{Bound, Info, Limits, Parameters, Report, TimeLimit};
use crate::board::{AttackMap, CheckSquares};
use crate::policy::Situation;
use crate::{Choice, DeclarationRule, Game, Move, Nodes, Position, Score};

/// A move at the root, with what the search last found out about it.
struct RootMove {
    /// Starts with the move.
    pv: Vec<Move>,
    value: Value,
    bound: Bound,
    depth: Depth,
    nodes: u64,
}

/// One pass over the root moves.
#[derive(Clone, Copy)]
struct Pass {
    alpha: Value,
    beta: Value,
    /// How far the window's edge moves when the value falls outside it.
    delta: Value,
    /// How many passes in a row have failed high.
    fail_highs: Depth,
    /// The move to search next, and the best value before it.
    next: usize,
    best: Value,
}

pub(super) struct Root {
    position: Position,
    /// The best line comes first, the second best next, and so on up to `lines`.
    moves: Vec<RootMove>,
    lines: usize,
    last_depth: Depth,
    /// Whether there is a limit on nodes or time, which a certain result need not use up.
    may_end_early: bool,
    pub(super) plan: Option<TimePlan>,
    pub(super) max_nodes: u64,
    soft_nodes: u64,
    pub(super) selective: bool,
    pub(super) declaration: DeclarationRule,
    on_clock: bool,
    mate: RootMate,
    depth: Depth,
    /// The line being searched for, and the pass that is under way.
    line: usize,
    pass: Option<Pass>,
    /// The best move and value of the last iteration, and for how many it has been the best.
    settled: Option<(Move, Value, u32)>,
}

impl Root {
    pub(super) fn new(game: &Game, limits: &Limits) -> Self {
        let position = *game.position();
        let mut allowed = limits.only_moves.clone();
        allowed.retain(|&mv| position.is_legal(mv));
        allowed.sort_by_key(|mv| mv.bits());
        allowed.dedup();
        Self {
            position,
            mate: RootMate::new(game, allowed.is_empty() && !limits.exhaustive),
            moves: allowed.into_iter().map(RootMove::new).collect(),
            lines: limits.extra_lines.saturating_add(1),
            last_depth: Depth::from(limits.depth.unwrap_or(u8::MAX)).clamp(1, MAX_PLY as Depth - 8),
            may_end_early: limits.nodes.or(limits.soft_nodes).is_some() || limits.time.is_some(),
            plan: limits.time.map(|time| time.plan(position.ply())),
            max_nodes: limits.nodes.map_or(u64::MAX, |nodes| nodes.0),
            soft_nodes: limits.soft_nodes.map_or(u64::MAX, |nodes| nodes.0),
            selective: !limits.exhaustive,
            declaration: limits.declaration,
            on_clock: matches!(limits.time, Some(TimeLimit::Clock(_))),
            depth: 0,
            line: 0,
            pass: None,
            settled: None,
        }
    }

    /// Searches until a limit is reached, or gives `None` if the host ends the slice first.
    pub(super) fn deepen(&mut self, tree: &mut Tree) -> Option<Report> {
        if self.declaration.allows(&self.position) {
            return Some(Report::unsearched(Choice::Declare, Score::mate_in(1)));
        }
        if self.depth == 0 {
            self.prepare(tree);
        }
        if self.moves.is_empty() {
            return Some(Report::unsearched(Choice::Resign, Score::mated_in(0)));
        }
        tree.budget.interruptible = self.moves[0].depth > 0;
        loop {
            tree.root_depth = self.depth;
            match self.aspiration(tree) {
                Err(Interrupt::Yield) => return None,
                Err(Interrupt::Stop) => {
                    self.inform(tree);
                    break;
                }
                Ok(()) if self.line + 1 < self.lines => self.line += 1,
                Ok(()) => {
                    self.moves[..self.lines].sort_by_key(|root_move| Reverse(root_move.value));
                    let is_solved = self.ask_mate_solver(tree);
                    self.inform(tree);
                    if is_solved || self.is_enough(tree) {
                        break;
                    }
                    (self.depth, self.line) = (self.depth + 1, 0);
                }
            }
        }
        let RootMove { pv, value, depth, .. } = &self.moves[0];
        Some(Report {
            choice: Choice::Move(pv[0]),
            score: to_score(*value),
            depth: *depth as u8,
            nodes: Nodes(tree.budget.total()),
            pv: pv.clone(),
        })
    }

    /// Lists the moves, likeliest first.
    fn prepare(&mut self, tree: &mut Tree) {
        let position = &self.position;
        let map = &AttackMap::new(position);
        tree.line.at_mut(0).eval = (!position.in_check()).then(|| tree.evaluate(map));
        if self.moves.is_empty() {
            let tt_move = tree.table.probe(position.key(), 0).and_then(|entry| entry.mv);
            let tt_move = tt_move.filter(|&mv| position.is_candidate(mv));
            let last = tree.line.before(0, 1).played.map(Move::to);
            let (context, situation) =
                (tree.line.context(0, 0), Situation { last, depth: Depth::MAX, deficit: 0 });
            let quiets =
                Quiets { breadth: Breadth::All, checks: &CheckSquares::default(), situation };
            let mut picker = Picker::new(tree.ordering, [tt_move, None], context, quiets);
            let ordered = std::iter::from_fn(|| picker.next(map, tree.ordering));
            self.moves =
                ordered.filter(|&mv| position.keeps_king_safe(mv)).map(RootMove::new).collect();
        }
        self.lines = self.lines.min(self.moves.len());
        self.depth = 1;
    }

    /// Aspiration windows: finds the best of the moves from `self.line` on, in a narrow window
    /// around its last value that widens until the value falls inside.
    fn aspiration(&mut self, tree: &mut Tree) -> Result<(), Interrupt> {
        let mut pass = self.pass.take().unwrap_or_else(|| {
            let guess = self.moves[self.line].value;
            let narrow = self.selective && self.depth >= 4 && !is_decisive(guess);
            let Parameters { aspiration_delta, aspiration_scale, .. } = *tree.params;
            let delta = aspiration_delta + guess.abs() * aspiration_scale / 256;
            let delta = if narrow { delta } else { 2 * INFINITE };
            let (alpha, beta) = ((guess - delta).max(-INFINITE), (guess + delta).min(INFINITE));
            Pass { alpha, beta, delta, fail_highs: 0, next: self.line, best: -INFINITE }
        });
        loop {
            self.run_pass(tree, &mut pass).inspect_err(|_| self.pass = Some(pass))?;
            if pass.best <= pass.alpha {
                pass.beta = (pass.alpha + pass.beta) / 2;
                (pass.alpha, pass.fail_highs) = ((pass.best - pass.delta).max(-INFINITE), 0);
            } else if pass.best >= pass.beta {
                (pass.beta, pass.fail_highs) =
                    ((pass.best + pass.delta).min(INFINITE), pass.fail_highs + 1);
            } else {
                return Ok(());
            }
            pass = Pass { delta: pass.delta * 3 / 2, next: self.line, best: -INFINITE, ..pass };
        }
    }

    fn run_pass(&mut self, tree: &mut Tree, pass: &mut Pass) -> Result<(), Interrupt> {
        // A move that keeps failing high is good enough to confirm more cheaply.
        let depth = (self.depth - pass.fail_highs.min(3)).max(1);
        while pass.next < self.moves.len() && pass.best < pass.beta {
            let tried = (pass.next - self.line + 1) as u16;
            let root_move = &mut self.moves[pass.next];
            let (mv, alpha) = (root_move.pv[0], pass.alpha.max(pass.best));
            let reducible = self.selective && !self.position.is_capture(mv);
            let reduction =
                if reducible { tree.params.base_reduction(depth, tried) / PLY - 1 } else { 0 };
            let attempt = Attempt {
                depth: depth - 1,
                reduction: (tried > 1).then_some(reduction),
                to_beat: pass.best,
            };

            tree.ordering.stack.clear();
            tree.line.at_mut(0).tried = tried;
            let before = tree.budget.counted();
            let query = Query::window(alpha, pass.beta, depth);
            let value = tree.search_move::<Pv>(&self.position, mv, query, attempt);
            root_move.nodes += tree.budget.counted() - before;
            tree.budget.interrupt().map_or(Ok(()), Err)?;
            tree.budget.interruptible = true;

            if tried == 1 || value > alpha {
                (root_move.value, root_move.depth) = (value, self.depth);
                root_move.bound = match value {
                    _ if value >= pass.beta => Bound::Lower,
                    _ if value > alpha => Bound::Exact,
                    _ => Bound::Upper,
                };
                if value > alpha {
                    root_move.pv.truncate(1);
                    root_move.pv.extend_from_slice(tree.line.variation(1));
                }
                self.moves[self.line..=pass.next].rotate_right(1);
            }
            pass.best = pass.best.max(value);
            pass.next += 1;
        }
        Ok(())
    }

    /// Makes a mate that the search cannot see the best line, and says whether there is one.
    fn ask_mate_solver(&mut self, tree: &mut Tree) -> bool {
        if to_score(self.moves[0].value).is_mate() {
            return false;
        }
        let Some(pv) = self.mate.find(&self.position, tree.budget.total(), &tree.budget) else {
            return false;
        };
        self.moves.retain(|root_move| root_move.pv[0] != pv[0]);
        let (value, bound, depth) = (mate_at(pv.len()), Bound::Exact, self.depth);
        self.moves.insert(0, RootMove { pv, value, bound, depth, nodes: 0 });
        true
    }

    /// Whether to stop after the iteration that has just ended.
    fn is_enough(&mut self, tree: &mut Tree) -> bool {
        let best = &self.moves[0];
        let (stable_for, fall) = match self.settled {
            Some((mv, value, count)) => {
                (if mv == best.pv[0] { count + 1 } else { 0 }, value - best.value)
            }
            None => (0, 0),
        };
        self.settled = Some((best.pv[0], best.value, stable_for));

        // Pruning can hide a shorter mate or a defence, so a mate is searched well past its length.
        let certain =
            to_score(best.value).mate_plies().is_some_and(|plies| self.depth > 2 * plies.abs() + 2);
        let forced = self.on_clock && self.moves.len() == 1 && self.depth >= 6;
        if self.depth >= self.last_depth
            || tree.budget.total() >= self.soft_nodes
            || self.may_end_early && self.lines == 1 && (certain || forced)
        {
            return true;
        }

        // A move gets more time when it is new, when its value falls, or when rivals take effort.
        self.plan.is_some_and(|plan| {
            let all_nodes: u64 = self.moves.iter().map(|root_move| root_move.nodes).sum();
            let effort = best.nodes as f64 / all_nodes.max(1) as f64;
            let (params, share) = (tree.params, |hundredths| f64::from(hundredths) / 100.0);
            let instability =
                share(params.time_base - params.time_stable * stable_for.min(6) as i32);
            let falling_eval = 1.0 + share(params.time_falling) * share(fall.clamp(-40, 200));
            let scale = instability.max(0.1) * falling_eval * (share(params.time_effort) - effort);
            tree.budget.has_used(plan.free + plan.usual.mul_f64(scale))
        })
    }

    fn inform(&self, tree: &mut Tree) {
        let nodes = Nodes(tree.budget.total());
        let searched = self.moves[..self.lines].iter().filter(|root_move| root_move.depth > 0);
        for (rank, root_move) in (1..).zip(searched) {
            tree.budget.host.inform(&Info {
                rank,
                depth: root_move.depth as u8,
                selective_depth: tree.farthest_ply as u8,
                score: to_score(root_move.value),
                bound: root_move.bound,
                nodes,
                table: tree.table,
                pv: &root_move.pv,
            });
        }
    }
}

impl RootMove {
    fn new(mv: Move) -> Self {
        Self { pv: vec![mv], value: -INFINITE, bound: Bound::Lower, depth: 0, nodes: 0 }
    }
}
