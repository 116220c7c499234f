//! Which moves have been good lately, for ordering and for reductions.

use super::Parameters;
use super::memory::large_table;
use super::value::Depth;
use crate::board::MoveSet;
use crate::types::Origin;
use crate::{Color, Move, Piece, PieceKind, Position, Square};

/// A history score that saturates smoothly at ±[`LIMIT`](Self::LIMIT).
#[derive(Clone, Copy, Default)]
pub(super) struct Counter(i16);

impl Counter {
    pub(super) const LIMIT: i32 = 8192;

    #[inline]
    pub(super) fn get(self) -> i32 {
        self.0.into()
    }

    #[inline]
    pub(super) fn add(&mut self, bonus: i32) {
        self.0 += (bonus - self.get() * bonus.abs() / Self::LIMIT) as i16;
    }
}

impl Parameters {
    /// The reward for a move that caused a cutoff.
    #[inline]
    pub(super) fn bonus(&self, depth: Depth) -> i32 {
        (self.bonus_depth * depth + self.bonus_base).clamp(0, self.bonus_most)
    }

    /// The penalty for the moves that were tried before it.
    #[inline]
    pub(super) fn malus(&self, depth: Depth) -> i32 {
        -(self.malus_depth * depth + self.malus_base).clamp(0, self.malus_most)
    }
}

/// A piece arriving on a square, which is how one move is known to the moves after it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PieceTo(u16);

impl PieceTo {
    const COUNT: usize = Piece::SLOTS * Square::COUNT;

    /// A null move, or no move.
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn new(piece: Piece, to: Square) -> Self {
        Self((piece.index() * Square::COUNT + to.index()) as u16)
    }

    #[inline]
    pub(super) fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.lands(mv), mv.to())
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// The moves made one, two and four plies ago.
pub(super) type Context = [PieceTo; 3];

type ByDestination = [Counter; Square::COUNT];
type ByPieceTo = [ByDestination; Piece::SLOTS];

/// The squares, and then the kinds in hand.
const ORIGINS: usize = Square::COUNT + 8;

#[inline]
fn origin_index(origin: Origin) -> usize {
    match origin {
        Origin::Board(square) => square.index(),
        Origin::Hand(kind) => Square::COUNT + kind.index() % 8,
    }
}

/// The counters that score the quiet moves of one piece.
pub(super) struct QuietScores<'a>([&'a ByDestination; 4]);

impl QuietScores<'_> {
    /// Within ±4 × [`Counter::LIMIT`].
    #[inline(always)]
    pub(super) fn of(&self, to: Square) -> i32 {
        self.0.iter().map(|counters| counters[to.index()].get()).sum()
    }
}

pub(super) struct History {
    /// By side and origin.
    quiet: Box<[[ByDestination; ORIGINS]; Color::COUNT]>,
    /// By the victim's kind.
    capture: Box<[ByPieceTo; PieceKind::COUNT]>,
    /// By an earlier move. The row of [`PieceTo::NONE`] stays zero.
    continuation: Box<[ByPieceTo]>,
    /// The rows of `continuation` that are not all zero. The table has 13 MB, of which a short
    /// self-play game touches little.
    touched: Box<[bool]>,
}

impl History {
    const BLANK: ByDestination = [Counter(0); _];

    pub(super) fn new() -> Self {
        Self {
            quiet: Box::new([[Self::BLANK; _]; _]),
            capture: Box::new([[Self::BLANK; _]; _]),
            continuation: large_table(PieceTo::COUNT, || [Self::BLANK; _]),
            touched: vec![false; PieceTo::COUNT].into(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.quiet.as_flattened_mut().fill(Self::BLANK);
        self.capture.as_flattened_mut().fill(Self::BLANK);
        for (row, touched) in self.continuation.iter_mut().zip(&mut self.touched) {
            if std::mem::take(touched) {
                row.fill(Self::BLANK);
            }
        }
    }

    /// Gives the scores of each set of quiet moves that follows `context`.
    #[inline(always)]
    pub(super) fn quiet_scorer<'a>(
        &'a self,
        context: Context,
    ) -> impl Fn(&MoveSet) -> QuietScores<'a> {
        let rows = context.map(|earlier| &self.continuation[earlier.index()]);
        move |set| self.scores(rows, set.origin, set.lands)
    }

    #[inline(always)]
    fn scores<'a>(
        &'a self,
        rows: [&'a ByPieceTo; 3],
        origin: Origin,
        lands: Piece,
    ) -> QuietScores<'a> {
        let [a, b, c] = rows.map(|row| &row[lands.index()]);
        QuietScores([&self.quiet[lands.color().index()][origin_index(origin)], a, b, c])
    }

    #[inline(always)]
    pub(super) fn of_quiet(&self, context: Context, mv: Move, lands: Piece) -> i32 {
        let rows = context.map(|earlier| &self.continuation[earlier.index()]);
        self.scores(rows, mv.origin(), lands).of(mv.to())
    }

    #[inline]
    pub(super) fn of_capture(&self, victim: PieceKind, lands: Piece, to: Square) -> i32 {
        self.capture[victim.index()][lands.index()][to.index()].get()
    }

    /// Credits `mv`, a capture or not, with `bonus`.
    pub(super) fn add(&mut self, position: &Position, context: Context, mv: Move, bonus: i32) {
        let piece_to = PieceTo::of(position, mv);
        match position.piece_on(mv.to()) {
            Some(victim) => {
                self.capture[victim.kind().index()].as_flattened_mut()[piece_to.index()].add(bonus);
            }
            None => self.add_quiet(position.side_to_move(), context, mv, piece_to, bonus),
        }
    }

    /// Credits a quiet move whatever came before it.
    #[inline]
    pub(super) fn add_butterfly(&mut self, side: Color, mv: Move, bonus: i32) {
        self.quiet[side.index()][origin_index(mv.origin())][mv.to().index()].add(bonus);
    }

    pub(super) fn add_quiet(
        &mut self,
        side: Color,
        context: Context,
        mv: Move,
        piece_to: PieceTo,
        bonus: i32,
    ) {
        self.add_butterfly(side, mv, bonus);
        for (earlier, bonus) in context.into_iter().zip([bonus, bonus, bonus / 2]) {
            if earlier != PieceTo::NONE {
                self.continuation[earlier.index()].as_flattened_mut()[piece_to.index()].add(bonus);
                self.touched[earlier.index()] = true;
            }
        }
    }
}
