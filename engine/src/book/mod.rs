//! An opening book.

pub(crate) mod text;

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::{Game, Move, PackedSfen, Position, Score};

/// A move that scores this much less than a position's best is listed as a warning, and not played.
const MARGIN: i32 = 100;

/// Moves to play without searching. Its text is YaneuraOu's `.db`.
///
/// ```
/// use yonabe_engine::{Book, Game};
/// let book: Book = format!("sfen {}\n7g7f none 30 12 5", Game::default().position()).parse()?;
/// assert_eq!(book.choose(&Game::default(), 7).unwrap().mv.to_string(), "7g7f");
/// assert_eq!(book.choose(&"startpos moves 7g7f".parse().unwrap(), 7), None);
/// # Ok::<(), yonabe_engine::BookError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    entries: HashMap<PackedSfen, Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    ply: u16,
    moves: Vec<BookMove>,
}

/// A move of a [`Book`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// Its score for the mover, if it has one.
    pub score: Option<Score>,
    /// How often it is played, relative to the position's other moves.
    pub weight: u32,
}

impl Book {
    /// The book that comes with the engine.
    pub fn shipped() -> Self {
        include_str!("../../shipped.db").parse().expect("the shipped book is sound")
    }

    /// Adds a move, unless it is there already. It is refused if it is not legal, or if `position`
    /// lacks a king.
    #[must_use]
    pub fn add(&mut self, position: &Position, new: BookMove) -> bool {
        let Some(packed) = position.pack().filter(|_| position.is_legal(new.mv)) else {
            return false;
        };
        let entry = Entry { ply: position.ply(), moves: Vec::new() };
        let Entry { moves, .. } = self.entries.entry(packed).or_insert(entry);
        if moves.iter().all(|known| known.mv != new.mv) {
            moves.insert(moves.partition_point(|known| known.weight >= new.weight), new);
        }
        true
    }

    /// How many positions it has.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no position.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Its positions, those with the most weight first.
    pub fn positions(&self) -> Vec<Position> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_cached_key(|(packed, it)| (Reverse(total(&it.moves)), it.ply, packed.0));
        entries.into_iter().map(|(packed, entry)| entry.position(packed)).collect()
    }

    /// Keeps the first `count` of its [`positions`](Self::positions).
    pub fn truncate(&mut self, count: usize) {
        for packed in self.positions().iter().skip(count).filter_map(Position::pack) {
            self.entries.remove(&packed);
        }
    }

    /// The moves for `position` or else for its mirror image, the most played first.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let listed = |position: &Position| Some(&self.entries.get(&position.pack()?)?.moves);
        let mirror = |it: &BookMove| BookMove { mv: it.mv.mirrored(), ..*it };
        let mirrored = || Some(listed(&position.mirrored())?.iter().map(mirror).collect());
        listed(position).cloned().or_else(mirrored).unwrap_or_default()
    }

    /// The move that `seed`, a random number, picks by weight. `None` means that the position has
    /// to be searched: it is not in the book, or the game has been through it before.
    pub fn choose(&self, game: &Game, seed: u64) -> Option<BookMove> {
        let (position, earlier) = game.positions().split_last()?;
        if earlier.iter().any(|earlier| earlier.key() == position.key()) {
            return None;
        }
        let mut moves = self.moves(position);
        let best = moves.iter().filter_map(|it| it.score).max().map_or(0, Score::get);
        moves.retain(|it| it.score.is_none_or(|score| score.get() >= best - MARGIN));
        if total(&moves) == 0 {
            // A book that was made by search has no weights, and only its scores to go by.
            return moves.into_iter().min_by_key(|it| Reverse(it.score));
        }
        let mut left = seed % total(&moves);
        moves.into_iter().find(|it| left.checked_sub(it.weight.into()).map(|n| left = n).is_none())
    }
}

impl Entry {
    fn position(&self, packed: &PackedSfen) -> Position {
        packed.unpack().expect("it was packed here").with_ply(self.ply)
    }
}

fn total(moves: &[BookMove]) -> u64 {
    moves.iter().map(|it| u64::from(it.weight)).sum()
}
