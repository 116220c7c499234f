//! The input layer's sums along a line of play, brought up to date only when they are needed.

use std::sync::Arc;

use super::shape::View;
use super::simd::Row;
use super::{Net, Shape};
use crate::types::Origin;
use crate::{Color, Move, Piece, PieceKind, Position, Score, Square};

/// Where a piece is.
#[derive(Clone, Copy)]
enum Place {
    Board(Piece, Square),
    /// As the `n`th of its kind, from 0.
    Hand(Piece, u8),
}

impl Place {
    #[inline]
    fn feature(self, view: &View) -> Option<usize> {
        match self {
            Self::Board(piece, square) => view.on_board(piece, square),
            Self::Hand(piece, nth) => Some(view.in_hand(piece, nth.into())),
        }
    }
}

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

    fn moves_king_of(&self, color: Color) -> bool {
        matches!(self.moved.1, Place::Board(piece, _) if piece == Piece::new(color, PieceKind::King))
    }
}

#[derive(Clone)]
struct Entry {
    /// By viewer.
    sums: [Row; 2],
    current: [bool; 2],
    /// What led here from the entry below. The root has none.
    change: Option<Change>,
}

/// A stack with an entry for each move from the root. A null move needs none.
pub(crate) struct Accumulators {
    net: Arc<Net>,
    entries: Vec<Entry>,
    top: usize,
}

impl Accumulators {
    pub(crate) fn new(net: Arc<Net>, max_moves: usize) -> Self {
        let entry = Entry { sums: [Row::ZERO; 2], current: [false; 2], change: None };
        Self { net, entries: vec![entry; max_moves + 1], top: 0 }
    }

    pub(crate) fn reset(&mut self, root: &Position) {
        self.top = 0;
        for viewer in Color::ALL {
            self.net.refresh(&mut self.entries[0].sums[viewer.index()], root, viewer);
        }
        self.entries[0].current = [true; 2];
    }

    #[inline]
    pub(crate) fn push(&mut self, before: &Position, mv: Move) {
        self.top += 1;
        let entry = &mut self.entries[self.top];
        entry.current = [false; 2];
        entry.change = Some(Change::new(before, mv));
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        self.top -= 1;
    }

    /// Evaluates `position`, which the pushed moves must lead to.
    #[inline]
    pub(crate) fn evaluate(&mut self, position: &Position) -> Score {
        let mover = position.side_to_move();
        for &viewer in &[mover, !mover][..self.net.shape().views()] {
            self.catch_up(position, viewer);
        }
        let sums = &self.entries[self.top].sums;
        self.net.finish(&sums[mover.index()], &sums[(!mover).index()])
    }

    #[inline]
    fn catch_up(&mut self, position: &Position, viewer: Color) {
        let (net, side) = (&*self.net, viewer.index());
        let mut last = self.top;
        while !self.entries[last].current[side] {
            // In HalfKP the viewer's king selects every feature.
            let change = self.entries[last].change;
            if net.shape() == Shape::HalfKp256 && change.is_some_and(|c| c.moves_king_of(viewer)) {
                let entry = &mut self.entries[self.top];
                entry.current[side] = true;
                return net.refresh(&mut entry.sums[side], position, viewer);
            }
            last -= 1;
        }
        let view = View::new(net.shape(), position, viewer);
        let features = |(old, new): (Place, Place)| old.feature(&view).zip(new.feature(&view));
        let Some((mut before, later)) = self.entries[last..=self.top].split_first_mut() else {
            return;
        };
        for entry in later {
            let change = entry.change.expect("only the root has no change");
            let (sums, from) = (&mut entry.sums[side], &before.sums[side]);
            match (features(change.moved), change.captured.and_then(features)) {
                (Some(moved), Some(captured)) => net.replace(sums, from, [moved, captured]),
                (Some(only), None) | (None, Some(only)) => net.replace(sums, from, [only]),
                (None, None) => *sums = *from,
            }
            entry.current[side] = true;
            before = entry;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Simd;

    /// Wanders up and down a game tree, evaluating only now and then, as a search does.
    #[test]
    fn incremental_evaluation_equals_a_full_refresh() {
        for shape in Shape::ALL {
            let net = Net::random(shape, 2);
            for (seed, simd) in
                (0..8).zip(Simd::available().collect::<Vec<_>>().into_iter().cycle())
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
                            stack.evaluate(&position),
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
