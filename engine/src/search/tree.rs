//! The state of a search in progress, and the steps that every kind of node takes.

use super::Parameters;
use super::budget::Budget;
use super::correction::{Corrections, Keys};
use super::line::Line;
use super::picker::Ordering;
use super::table::Table;
use super::value::{DRAW, Depth, MAX_PLY, Value, WON, mate_at};
use crate::board::AttackMap;
use crate::eval::Incremental;
use crate::policy::Lesson;
use crate::{DeclarationRule, Move, Position};

/// Whether a node has an open window. As a type, it compiles each kind its own search.
pub(super) trait NodeKind {
    const PV: bool;
}

/// A node that may be on the principal variation.
pub(super) struct Pv;

/// A node that has only to show which side of one value it is on.
pub(super) struct NonPv;

impl NodeKind for Pv {
    const PV: bool = true;
}

impl NodeKind for NonPv {
    const PV: bool = false;
}

pub(super) struct Tree<'a> {
    pub(super) params: &'a Parameters,
    pub(super) table: &'a Table,
    pub(super) corrections: &'a mut Corrections,
    pub(super) evaluator: &'a mut Incremental,
    pub(super) ordering: &'a mut Ordering,
    pub(super) line: &'a mut Line,
    /// Where to note what the policy can learn, if anyone wants that.
    pub(super) lessons: Option<&'a mut Vec<Lesson>>,
    pub(super) budget: Budget<'a>,
    /// Whether moves may be skipped or reduced on a guess.
    pub(super) selective: bool,
    pub(super) declaration: DeclarationRule,
    pub(super) root_depth: Depth,
    /// How many moves below the root the search is.
    pub(super) ply: usize,
    pub(super) farthest_ply: usize,
}

impl Tree<'_> {
    /// Runs `search` on the position after `mv`, which must be legal.
    #[inline(always)]
    pub(super) fn descend<T>(
        &mut self,
        position: &Position,
        mv: Move,
        search: impl FnOnce(&mut Self, &Position) -> T,
    ) -> T {
        let mut child = *position;
        child.play(mv);
        self.table.prefetch(child.key());
        self.budget.count_node();
        self.line.advance(self.ply, position, Some(mv), &child);
        self.evaluator.push(position, mv);
        self.ply += 1;
        let result = search(self, &child);
        self.ply -= 1;
        self.evaluator.pop();
        result
    }

    /// Runs `search` on the same position with the other side to move.
    #[inline(always)]
    pub(super) fn pass(
        &mut self,
        position: &Position,
        search: impl FnOnce(&mut Self, &Position) -> Value,
    ) -> Value {
        let mut child = *position;
        child.pass();
        self.table.prefetch(child.key());
        self.line.advance(self.ply, position, None, &child);
        self.ply += 1;
        let value = search(self, &child);
        self.ply -= 1;
        value
    }

    /// Opens a node, and gives its value if the line ends here.
    #[inline]
    pub(super) fn enter<N: NodeKind>(&mut self, position: &Position) -> Option<Value> {
        if N::PV {
            self.line.clear_variation(self.ply);
            self.farthest_ply = self.farthest_ply.max(self.ply);
        }
        if self.ply >= MAX_PLY || self.interrupted() {
            return Some(DRAW);
        }
        if self.declaration.allows(position) {
            return Some(mate_at(self.ply + 1));
        }
        self.line.repetition(self.ply, self.selective)
    }

    #[inline]
    pub(super) fn interrupted(&self) -> bool {
        self.budget.interrupt().is_some()
    }

    #[inline]
    pub(super) fn evaluate(&mut self, map: &AttackMap) -> Value {
        self.budget.host.observe(map.position());
        self.evaluator.evaluate(map).get().clamp(1 - WON, WON - 1)
    }

    /// An evaluation of `position` after correction history, and where that keeps the position.
    #[inline(always)]
    pub(super) fn corrected(&self, position: &Position, raw: Value) -> (Value, Keys) {
        let keys = Keys::new(position, self.line.context(self.ply, 0));
        let correction = if self.selective { self.corrections.get(keys, self.params) } else { 0 };
        ((raw + correction).clamp(1 - WON, WON - 1), keys)
    }
}
