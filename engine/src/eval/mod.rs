//! Static evaluation, by a net or by hand.

mod handwritten;

use std::sync::Arc;

use crate::board::AttackMap;
use crate::nnue::Accumulators;
use crate::{Move, Net, Position, Score};

/// What judges positions. Clones share the net.
#[derive(Clone)]
pub enum Evaluator {
    /// Generation zero: material, king safety and activity, weighted by game phase.
    Handwritten,
    /// A trained net.
    Net(Arc<Net>),
    /// Someone else's, such as another engine's. It is never asked about a position in check.
    Outside(Arc<dyn Fn(&Position) -> Score + Send + Sync>),
}

impl Evaluator {
    /// Evaluates `position` from scratch, for the side to move.
    pub fn evaluate(&self, position: &Position) -> Score {
        match self {
            Self::Handwritten => handwritten::evaluate(position),
            Self::Net(net) => net.evaluate(position),
            Self::Outside(evaluate) => evaluate(position),
        }
    }

    /// The same with no regard to threats, which is the part of a net that static labels train.
    pub fn without_threats(&self) -> Self {
        let net = self.net().filter(|net| net.shape().has_threats());
        net.map_or_else(|| self.clone(), |net| net.without_threats().into())
    }

    /// The net, if it is one.
    pub fn net(&self) -> Option<&Net> {
        if let Self::Net(net) = self { Some(net) } else { None }
    }
}

impl From<Net> for Evaluator {
    fn from(net: Net) -> Self {
        Self::Net(Arc::new(net))
    }
}

/// An evaluator that follows a search up and down its tree. Only a net has anything to follow.
pub(crate) struct Incremental(Option<Accumulators>, Evaluator);

impl Incremental {
    pub(crate) fn new(evaluator: &Evaluator, max_moves: usize) -> Self {
        let stack = match evaluator {
            Evaluator::Net(net) => Some(Accumulators::new(Arc::clone(net), max_moves)),
            Evaluator::Handwritten | Evaluator::Outside(_) => None,
        };
        Self(stack, evaluator.clone())
    }

    pub(crate) fn reset(&mut self, root: &Position) {
        if let Some(stack) = &mut self.0 {
            stack.reset(root);
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, before: &Position, mv: Move) {
        if let Some(stack) = &mut self.0 {
            stack.push(before, mv);
        }
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        if let Some(stack) = &mut self.0 {
            stack.pop();
        }
    }

    pub(crate) fn evaluate(&mut self, map: &AttackMap) -> Score {
        match &mut self.0 {
            Some(stack) => stack.evaluate(map),
            None => self.1.evaluate(map.position()),
        }
    }
}
