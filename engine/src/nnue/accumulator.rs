//! The input layer's sums along a line of play, brought up to date only when they are needed.

use std::sync::Arc;

use super::encoding::{Place, View};
use super::forward::Scratch;
use super::simd::{Isa, Kernel};
use super::{Aligned, Net};
use crate::board::AttackMap;
use crate::types::Origin;
use crate::{Color, Move, Piece, PieceKind, Position, Score, Square};

/// The old and new places of the pieces that a move touches.
#[derive(Clone, Copy)]
struct Change {
    moved: (Place, Place),
    captured: Option<(Place, Place)>,
}

impl Change {
    #[inline]
    fn new(before: &Position, mv: Move) -> Self {
        let (us, to, landed) = (before.side_to_move(), mv.to(), before.lands(mv));
        let held = |kind| before.hand(us).count(kind) as u8;
        let origin = match mv.origin() {
            Origin::Board(from) => Place::Board(before.occupant(from), from),
            Origin::Hand(kind) => Place::Hand(landed, held(kind) - 1),
        };
        let captured = before.piece_on(to).map(|victim| {
            let kind = victim.kind().unpromoted();
            (Place::Board(victim, to), Place::Hand(Piece::new(us, kind), held(kind)))
        });
        Self { moved: (origin, Place::Board(landed, to)), captured }
    }

    /// Where `color`'s king has come from, if that is what moved.
    #[inline]
    fn king_origin(&self, color: Color) -> Option<Square> {
        match self.moved.0 {
            Place::Board(piece, from) if piece == Piece::new(color, PieceKind::King) => Some(from),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    /// Whether each viewer's sums are up to date.
    current: [bool; 2],
    /// What led here from the entry below. The root has none.
    change: Option<Change>,
}

/// A stack with an entry for each move from the root. A null move needs none.
pub(crate) struct Accumulators {
    net: Arc<Net>,
    entries: Vec<Entry>,
    /// By entry, then by viewer.
    sums: Aligned<i16>,
    top: usize,
    scratch: Scratch,
}

impl Accumulators {
    pub(crate) fn new(net: Arc<Net>, max_moves: usize) -> Self {
        let entries = vec![Entry { current: [false; 2], change: None }; max_moves + 1];
        let sums = Aligned::zeroed(entries.len() * 2 * net.shape().width());
        Self { scratch: Scratch::new(net.shape()), net, entries, sums, top: 0 }
    }

    pub(crate) fn reset(&mut self, root: &Position) {
        self.top = 0;
        self.net.simd().run(Refresh(self, root, &Color::ALL));
    }

    #[inline]
    pub(crate) fn push(&mut self, before: &Position, mv: Move) {
        self.top += 1;
        self.entries[self.top] =
            Entry { current: [false; 2], change: Some(Change::new(before, mv)) };
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        self.top -= 1;
    }

    /// Evaluates the position of `map`, which the pushed moves must lead to.
    #[inline]
    pub(crate) fn evaluate(&mut self, map: &AttackMap) -> Score {
        self.net.simd().run(Evaluate(self, map))
    }

    /// Where the sums of an entry begin.
    #[inline(always)]
    fn place(&self, entry: usize, viewer: Color) -> usize {
        (2 * entry + viewer.index()) * self.net.shape().width()
    }

    #[inline(always)]
    fn catch_up(&mut self, position: &Position, viewer: Color) {
        let (shape, side) = (self.net.shape(), viewer.index());
        let view = View::new(shape, viewer, position.king(viewer), false);
        let mut last = self.top;
        while !self.entries[last].current[side] {
            // A king that changes its zone, or its half of a mirrored board, changes every feature.
            let from = self.entries[last].change.and_then(|change| change.king_origin(viewer));
            if from.is_some() && !View::new(shape, viewer, from, false).agrees_with(&view) {
                return self.net.simd().run(Refresh(self, position, &[viewer]));
            }
            last -= 1;
        }
        let features = |(old, new): (Place, Place)| view.feature(old).zip(view.feature(new));
        for entry in last + 1..=self.top {
            let change = self.entries[entry].change.expect("only the root has no change");
            let (from, to) = (self.place(entry - 1, viewer), self.place(entry, viewer));
            let (earlier, sums) = self.sums.split_at_mut(to);
            let (net, before) = (&self.net, &earlier[from..]);
            match (features(change.moved), change.captured.and_then(features)) {
                (Some(moved), Some(captured)) => {
                    net.replace(sums, before, moved);
                    net.replace_too(sums, captured);
                }
                (Some(only), None) | (None, Some(only)) => net.replace(sums, before, only),
                (None, None) => sums[..shape.width()].copy_from_slice(&before[..shape.width()]),
            }
            self.entries[entry].current[side] = true;
        }
    }
}

/// Works out some viewers' sums at the top of the stack from scratch.
struct Refresh<'a>(&'a mut Accumulators, &'a Position, &'a [Color]);

impl Kernel for Refresh<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(stack, position, viewers) = self;
        let encoded = stack.net.shape().encode(position);
        for &viewer in viewers {
            let (place, view) = (stack.place(stack.top, viewer), viewer != position.side_to_move());
            stack.net.refresh(&mut stack.sums[place..], encoded.view(view.into()));
            stack.entries[stack.top].current[viewer.index()] = true;
        }
    }
}

struct Evaluate<'a>(&'a mut Accumulators, &'a AttackMap<'a>);

impl Kernel for Evaluate<'_> {
    type Output = Score;

    #[inline(always)]
    fn run<I: Isa>(self) -> Score {
        let (position, Self(stack, map)) = (self.1.position(), self);
        let (shape, mover) = (stack.net.shape(), position.side_to_move());
        for &viewer in &[mover, !mover][..shape.features().views()] {
            stack.catch_up(position, viewer);
        }
        let places = [mover, !mover].map(|viewer| stack.place(stack.top, viewer));
        let views = places.map(|place| &stack.sums[place..][..shape.width()]);
        stack.net.finish::<I>(views, map, &mut stack.scratch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Shape, Simd};

    /// Wanders up and down a game tree, evaluating only now and then, as a search does.
    #[test]
    fn incremental_evaluation_equals_a_full_refresh() {
        for shape in (0..12).map(Shape::random).chain(["halfkp64-mirrored".parse().unwrap()]) {
            let net = Net::random(shape, 2);
            for (seed, simd) in
                (0..4).zip(Simd::available().collect::<Vec<_>>().into_iter().cycle())
            {
                let net = Arc::new(net.clone().with_simd(simd));
                let mut rng = fastrand::Rng::with_seed(seed);
                let mut line = vec![Position::start()];
                let mut stack = Accumulators::new(Arc::clone(&net), 1000);
                stack.reset(&line[0]);
                for _ in 0..1000 {
                    let position = line[line.len() - 1];
                    if rng.u8(..3) == 0 {
                        assert_eq!(
                            stack.evaluate(&AttackMap::new(&position)),
                            net.evaluate(&position),
                            "{position}"
                        );
                    }
                    match rng.choice(position.legal_moves().iter().copied()) {
                        Some(mv) if line.len() == 1 || rng.u8(..3) != 0 => {
                            stack.push(&position, mv);
                            line.push(position.after(mv));
                        }
                        _ => {
                            stack.pop();
                            line.pop();
                        }
                    }
                }
            }
        }
    }
}
