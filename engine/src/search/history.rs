//! Which moves have been good lately, for ordering and for reductions.

use super::value::Depth;
use crate::{Color, Move, Piece, PieceKind, Position, Square};

/// A tally that saturates smoothly at ±[`LIMIT`](Self::LIMIT).
#[derive(Clone, Copy, Default)]
struct Tally(i16);

impl Tally {
    const LIMIT: i32 = 8192;

    #[inline]
    fn get(self) -> i32 {
        self.0.into()
    }

    #[inline]
    fn add(&mut self, bonus: i32) {
        self.0 += (bonus - self.get() * bonus.abs() / Self::LIMIT) as i16;
    }
}

/// The reward for a move that caused a cutoff, and the penalty for those tried before it.
pub(super) fn bonus(depth: Depth) -> i32 {
    (160 * depth - 70).min(1500)
}

/// A piece arriving on a square, which is how one move is known to the moves after it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Arrival(u16);

impl Arrival {
    const COUNT: usize = Piece::SLOTS * Square::COUNT;

    /// A null move, or no move.
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn new(position: &Position, mv: Move) -> Self {
        Self((position.lands(mv).index() * Square::COUNT + mv.to().index()) as u16)
    }

    #[inline]
    fn index(self) -> usize {
        self.0.into()
    }
}

/// The moves made one, two and four plies ago.
pub(super) type Context = [Arrival; 3];

type ByArrival = [Tally; Arrival::COUNT];

pub(super) struct History {
    /// By side, then origin and destination.
    quiet: Box<[[Tally; 1 << 14]]>,
    /// By the victim's kind.
    capture: Box<[ByArrival]>,
    /// By an earlier move. The row of [`Arrival::NONE`] stays zero.
    continuation: Box<[ByArrival]>,
    /// The rows of `continuation` that are not all zero. The table has 13 MB, of which a short
    /// self-play game touches little.
    touched: Box<[bool]>,
}

impl History {
    pub(super) fn new() -> Self {
        let rows = |count| vec![[Tally(0); Arrival::COUNT]; count].into_boxed_slice();
        Self {
            quiet: vec![[Tally(0); 1 << 14]; Color::COUNT].into(),
            capture: rows(PieceKind::COUNT),
            continuation: rows(Arrival::COUNT),
            touched: vec![false; Arrival::COUNT].into(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.quiet.as_flattened_mut().fill(Tally(0));
        self.capture.as_flattened_mut().fill(Tally(0));
        for (row, touched) in self.continuation.iter_mut().zip(&mut self.touched) {
            if std::mem::take(touched) {
                row.fill(Tally(0));
            }
        }
    }

    /// Origins 0–80 are squares, and those above are kinds in hand.
    #[inline]
    fn route(mv: Move) -> usize {
        usize::from(mv.bits() + u16::from(mv.is_drop()) * (81 << 7)) % (1 << 14)
    }

    /// Rates the quiet moves of `position`, within ±4 × [`Tally::LIMIT`].
    #[inline]
    pub(super) fn quiet_rater(
        &self,
        position: &Position,
        context: Context,
    ) -> impl Fn(Move, Arrival) -> i32 {
        let quiet = &self.quiet[position.side_to_move().index()];
        let [a, b, c] = context.map(|earlier| &self.continuation[earlier.index()]);
        move |mv, arrival| {
            let n = arrival.index();
            quiet[Self::route(mv)].get() + a[n].get() + b[n].get() + c[n].get()
        }
    }

    #[inline]
    pub(super) fn of_capture(&self, victim: PieceKind, arrival: Arrival) -> i32 {
        self.capture[victim.index()][arrival.index()].get()
    }

    /// Credits `mv`, a capture or not, with `bonus`.
    pub(super) fn add(&mut self, position: &Position, context: Context, mv: Move, bonus: i32) {
        let arrival = Arrival::new(position, mv);
        match position.piece_on(mv.to()) {
            Some(victim) => self.capture[victim.kind().index()][arrival.index()].add(bonus),
            None => self.add_quiet(position.side_to_move(), context, mv, arrival, bonus),
        }
    }

    /// Credits a quiet move whatever came before it.
    #[inline]
    pub(super) fn add_route(&mut self, side: Color, mv: Move, bonus: i32) {
        self.quiet[side.index()][Self::route(mv)].add(bonus);
    }

    pub(super) fn add_quiet(
        &mut self,
        side: Color,
        context: Context,
        mv: Move,
        arrival: Arrival,
        bonus: i32,
    ) {
        self.add_route(side, mv, bonus);
        for (earlier, bonus) in context.into_iter().zip([bonus, bonus, bonus / 2]) {
            if earlier != Arrival::NONE {
                self.continuation[earlier.index()][arrival.index()].add(bonus);
                self.touched[earlier.index()] = true;
            }
        }
    }
}
