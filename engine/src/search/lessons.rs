//! Noting which quiet moves turn out best, for the policy to learn from.

use super::node::Node;
use super::tree::Tree;
use crate::Move;
use crate::board::NonPromotions;
use crate::policy::Lesson;

/// Every node of this depth is noted. Each ply less halves the share, since there are more of them.
const FULL_DEPTH: i32 = 5;

impl Tree<'_> {
    /// The histories of a node's quiet moves, if it is to be noted. They are taken before its moves
    /// are searched, since that would give the answer away.
    #[cold]
    pub(super) fn begin_lesson(&self, node: &Node) -> Option<Vec<i16>> {
        let one_in = 1 << (FULL_DEPTH - node.query.depth).clamp(0, FULL_DEPTH);
        node.position.key().is_multiple_of(one_in).then(|| {
            let scorer = self.ordering.history.quiet_scorer(self.line.context(self.ply, 0));
            let mut histories = Vec::new();
            node.position.non_captures(NonPromotions::Useful, |set| {
                histories.extend(set.targets.into_iter().map(|to| scorer(&set).of(to) as i16));
            });
            histories
        })
    }

    #[cold]
    pub(super) fn end_lesson(&mut self, node: &Node, histories: Vec<i16>, best: Move) {
        let (position, situation) = (*node.position, self.situation(node));
        if let Some(lessons) = self.lessons.as_mut().filter(|_| !position.is_capture(best)) {
            lessons.push(Lesson { position, situation, histories, best });
        }
    }
}
