//! The line from the start of the game to the node being searched.

use super::history::{Context, PieceTo};
use super::value::{DRAW, MAX_PLY, Value, WON};
use crate::{Game, Hand, Move, Position};

/// Longer cycles are too rare to look for at every node.
const LONGEST_CYCLE: usize = 16;

/// What is kept about one position on the line.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    board_key: u64,
    /// The mover's. With the board, it implies the other.
    hand: Hand,
    /// For how many of its turns in a row the mover has been in check.
    checked_turns: u16,
    /// How many earlier positions it could repeat: none before the start, or before a null move.
    comparable: u16,
    /// The move being searched from here.
    pub(super) played: Option<Move>,
    pub(super) piece_to: PieceTo,
    pub(super) captures: bool,
    /// How many moves have been tried here, the current one included.
    pub(super) tried: u16,
    /// By how many plies that move has been reduced.
    pub(super) reduction: u8,
    /// The static evaluation, unless the mover is in check.
    pub(super) eval: Option<Value>,
    /// The quiet move that last refuted a sibling.
    pub(super) killer: Option<Move>,
    /// How many nodes at this ply have failed high since their grandparent was entered.
    pub(super) cutoffs: u8,
}

pub(super) struct Line {
    /// The root is at `LONGEST_CYCLE`, and the game's last positions are before it.
    frames: [Frame; LONGEST_CYCLE + MAX_PLY + 3],
    /// For each ply, the best line found from there.
    variations: Vec<Vec<Move>>,
}

impl Line {
    pub(super) fn new() -> Self {
        Self { frames: [Frame::default(); _], variations: vec![Vec::new(); MAX_PLY + 2] }
    }

    pub(super) fn reset(&mut self, game: &Game) {
        self.frames.fill(Frame::default());
        let earlier = game.moves().len().min(LONGEST_CYCLE);
        let first = game.moves().len() - earlier;
        for (n, position) in game.positions()[first..].iter().enumerate() {
            let index = LONGEST_CYCLE - earlier + n;
            self.record(index, position, n as u16);
            if let Some(&mv) = game.moves().get(first + n) {
                self.frames[index].note_move(position, Some(mv));
            }
        }
    }

    #[inline]
    fn record(&mut self, index: usize, position: &Position, comparable: u16) {
        let before = index.checked_sub(2).map_or(0, |index| self.frames[index].checked_turns);
        let frame = &mut self.frames[index];
        frame.board_key = position.board_key();
        frame.hand = position.hand(position.side_to_move());
        frame.checked_turns = if position.in_check() { before + 1 } else { 0 };
        frame.comparable = comparable;
    }

    /// Notes that `mv`, or a null move, leads from `before` at `ply` to `after`.
    #[inline]
    pub(super) fn advance(
        &mut self,
        ply: usize,
        before: &Position,
        mv: Option<Move>,
        after: &Position,
    ) {
        let frame = self.at_mut(ply);
        frame.note_move(before, mv);
        let comparable = if mv.is_some() { frame.comparable + 1 } else { 0 };
        self.record(LONGEST_CYCLE + ply + 1, after, comparable);
    }

    #[inline]
    pub(super) fn at(&self, ply: usize) -> &Frame {
        self.before(ply, 0)
    }

    #[inline]
    pub(super) fn at_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[LONGEST_CYCLE + ply]
    }

    /// The frame `plies` above `ply`, which may be in the game's past.
    #[inline]
    pub(super) fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self.frames[LONGEST_CYCLE + ply - plies]
    }

    /// The context of the move that is made `plies` above `ply`.
    #[inline]
    pub(super) fn context(&self, ply: usize, plies: usize) -> Context {
        [1, 2, 4].map(|further| self.before(ply, plies + further).piece_to)
    }

    /// The value of the position at `ply`, if it repeats an earlier one.
    ///
    /// What can be repeated once can be repeated three times, so once is enough. With
    /// `compare_hands`, a board that comes back within the search with a richer hand counts as
    /// won: the opponent has given pieces away for nothing, and has a better line.
    #[inline]
    pub(super) fn repetition(&self, ply: usize, compare_hands: bool) -> Option<Value> {
        let now = self.at(ply);
        let mut plies = 2;
        while plies + 2 <= usize::from(now.comparable).min(LONGEST_CYCLE) {
            plies += 2;
            let then = self.before(ply, plies);
            if then.board_key != now.board_key {
                continue;
            }
            if then.hand == now.hand {
                let always_checked = |frame: &Frame| 2 * usize::from(frame.checked_turns) >= plies;
                return Some(match (always_checked(now), always_checked(self.before(ply, 1))) {
                    (true, _) => WON,
                    (_, true) => -WON,
                    _ => DRAW,
                });
            }
            if compare_hands && plies < ply {
                if now.hand.covers(then.hand) {
                    return Some(WON);
                } else if then.hand.covers(now.hand) {
                    return Some(-WON);
                }
            }
        }
        None
    }

    pub(super) fn variation(&self, ply: usize) -> &[Move] {
        &self.variations[ply]
    }

    #[inline]
    pub(super) fn clear_variation(&mut self, ply: usize) {
        self.variations[ply].clear();
    }

    /// Makes the variation at `ply` be `mv` and then the one below.
    pub(super) fn extend_variation(&mut self, ply: usize, mv: Move) {
        let [ours, below] = self.variations.get_disjoint_mut([ply, ply + 1]).expect("two plies");
        ours.clear();
        ours.push(mv);
        ours.extend_from_slice(below);
    }
}

impl Frame {
    #[inline]
    fn note_move(&mut self, position: &Position, mv: Option<Move>) {
        self.played = mv;
        self.piece_to = mv.map_or(PieceTo::NONE, |mv| PieceTo::of(position, mv));
        self.captures = mv.is_some_and(|mv| position.is_capture(mv));
    }
}
