//! What the policy knows of a quiet move. Each feature is the number of a row of weights.
//!
//! A move's rows are summed in three parts, each only once: those of the node and the destination,
//! those of the piece and its origin, and those of the pieces that it comes to attack or defend.

use super::control::Control;
use crate::board::{AttackMap, MoveSet, attacks};
use crate::types::Origin;
use crate::{Bitboard, Color, Piece, PieceKind, Position, Square};

/// What the search knows of a node, besides its position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Situation {
    /// Where the opponent has just moved.
    pub last: Option<Square>,
    /// How deep the node is searched.
    pub depth: i32,
    /// How far the evaluation is below alpha.
    pub deficit: i32,
}

/// Sums rows of weights: in integers for the search, and in floats for training.
pub trait Embedding {
    /// A sum of rows. The default is that of none.
    type Sum: Copy + Default;

    /// `sum` and one more row.
    fn add(&mut self, sum: Self::Sum, row: usize) -> Self::Sum;

    /// Two sums together.
    fn join(&mut self, a: Self::Sum, b: Self::Sum) -> Self::Sum;
}

/// Lays tables of these sizes end to end, and names the first row of each.
macro_rules! tables {
    ($first:expr;) => {
        /// How many rows of weights there are.
        pub const ROWS: usize = $first;
    };
    ($first:expr; $name:ident: $size:expr, $($rest:tt)*) => {
        const $name: usize = $first;
        tables!($name + $size; $($rest)*);
    };
}

/// Each kind that moves, the six that promote, and the seven that are dropped.
const CLASSES: usize = PieceKind::COUNT + 6 + 7;
/// Up to five files to either side by five ranks either way, and one for no square.
const OFFSETS: usize = 6 * 11 + 1;
/// No piece, each piece of either side, and the edge of the board.
const CELLS: usize = 30;
const EDGE: u8 = CELLS as u8 - 1;

tables! { 0;
    OUTPUT: CLASSES,
    CLASS: CLASSES,
    HANDS: 2 * 7 * 4,
    KINGS: 2 * Square::COUNT,
    DEPTH: 8,
    DEFICIT: 13,
    TO: Square::COUNT,
    TO_CONTROL: Control::CODES,
    TO_LANDMARKS: 3 * OFFSETS,
    TO_NEIGHBOURS: 5 * CELLS,
    FROM: Square::COUNT,
    FROM_CONTROL: Control::CODES,
    FROM_LANDMARKS: 3 * OFFSETS,
    REACHES: CELLS * 3,
    LEAVES: CELLS * 3,
}

/// The board as the mover sees it has a border, and files so long that no two differences between
/// squares are alike.
const STRIDE: usize = 17;
const PLACES: usize = 256;

/// The steps to a square's neighbours, and the table of each. Left and right share theirs.
const NEIGHBOURS: [(isize, usize); 8] =
    [(-1, 0), (1, 1), (-18, 2), (16, 2), (-17, 3), (17, 3), (-16, 4), (18, 4)];

static PLACE: [[u8; Square::COUNT]; Color::COUNT] = {
    let (mut table, mut n) = ([[0; _]; _], 0);
    while n < Square::COUNT {
        let place = ((n / 9 + 1) * STRIDE + n % 9 + 1) as u8;
        (table[0][n], table[1][80 - n]) = (place, place);
        n += 1;
    }
    table
};

/// The offset for each difference between two places, plus [`SAME_PLACE`]. The rest is "no square".
static OFFSET: [u8; 1024] = {
    let (mut table, mut n) = ([OFFSETS as u8 - 1; _], 0);
    while n < STRIDE * STRIDE {
        let (files, ranks) = ((n / STRIDE).abs_diff(8), (n % STRIDE).saturating_sub(3));
        table[n] =
            (if files < 5 { files } else { 5 } * 11 + if ranks < 10 { ranks } else { 10 }) as u8;
        n += 1;
    }
    table
};
const SAME_PLACE: usize = 8 * STRIDE + 8;

/// A position, turned so that the mover plays up the board.
pub(crate) struct View<'a> {
    position: &'a Position,
    situation: Situation,
    us: Color,
    controls: [u8; 88],
    cells: [u8; PLACES],
    /// The opponent's pieces, and those of the mover's that it attacks.
    targets: Bitboard,
    /// For each piece, what it is and whether it is attacked by the opponent, or by both sides.
    standings: [u8; Square::COUNT],
    /// What turns a place into an index of [`OFFSET`], for each king and the last move.
    landmarks: [usize; 3],
}

impl<'a> View<'a> {
    #[inline(always)]
    pub(crate) fn new(map: &AttackMap<'a>, situation: Situation) -> Self {
        const BARE: [u8; PLACES] = {
            let (mut cells, mut n) = ([EDGE; _], 0);
            while n < Square::COUNT {
                cells[(n / 9 + 1) * STRIDE + n % 9 + 1] = 0;
                n += 1;
            }
            cells
        };
        let (position, control) = (map.position(), Control::new(map));
        let (us, controls) = (position.side_to_move(), control.codes());
        let (mut cells, mut standings) = (BARE, [0; _]);
        position.occupied().into_iter().for_each(|square| {
            let cell = cell(us, position.occupant(square));
            cells[place(us, square)] = cell;
            standings[square.index()] = 3 * cell + Control::contest(controls[square.index()]);
        });
        let landmark = |square: Option<Square>| {
            square.map_or(STRIDE * STRIDE, |it| SAME_PLACE.wrapping_sub(place(us, it)))
        };
        let landmarks =
            [landmark(position.king(!us)), landmark(position.king(us)), landmark(situation.last)];
        let targets = position.of(!us) | position.of(us) & control.attacked();
        Self { position, situation, us, controls, cells, targets, standings, landmarks }
    }

    /// Gives `sink` each move of `sets` in turn, with its sum and the row that weighs that sum.
    #[inline(always)]
    pub(super) fn describe<E: Embedding>(
        &self,
        sets: &[MoveSet],
        rows: &mut E,
        mut sink: impl FnMut(&mut E, &MoveSet, Square, E::Sum, usize),
    ) {
        let node = self.node(rows);
        let mut destinations = [E::Sum::default(); Square::COUNT];
        for to in sets.iter().fold(Bitboard::EMPTY, |all, set| all | set.targets) {
            destinations[to.index()] = self.destination(node, to, rows);
        }
        for set in sets {
            let (class, origin, lifted) = self.origin(set, rows);
            let (occupied, targets) =
                (self.position.occupied() ^ lifted, self.targets.without(lifted));
            for to in set.targets {
                let mut sum = rows.join(origin, destinations[to.index()]);
                for target in attacks::of(set.lands, to, occupied) & targets {
                    sum = rows.add(sum, REACHES + usize::from(self.standings[target.index()]));
                }
                sink(rows, set, to, sum, OUTPUT + class);
            }
        }
    }

    #[inline(always)]
    fn node<E: Embedding>(&self, rows: &mut E) -> E::Sum {
        let situation = self.situation;
        let mut sum = rows.add(E::Sum::default(), DEPTH + situation.depth.clamp(0, 7) as usize);
        let deficit = match self.position.in_check() {
            true => 12,
            false => (situation.deficit + 384).clamp(0, 1535) as usize / 128,
        };
        sum = rows.add(sum, DEFICIT + deficit);
        for (n, side) in [self.us, !self.us].into_iter().enumerate() {
            for kind in PieceKind::IN_HAND {
                let count = self.position.hand(side).count(kind).min(3) as usize;
                sum = rows.add(sum, HANDS + 4 * (7 * n + kind.index()) + count);
            }
            if let Some(king) = self.position.king(side) {
                sum = rows.add(sum, KINGS + n * Square::COUNT + king.seen_by(self.us).index());
            }
        }
        sum
    }

    #[inline(always)]
    fn destination<E: Embedding>(&self, node: E::Sum, to: Square, rows: &mut E) -> E::Sum {
        let mut sum = self.square(node, to, [TO, TO_CONTROL, TO_LANDMARKS], rows);
        for (step, table) in NEIGHBOURS {
            let cell = self.cells[place(self.us, to).wrapping_add_signed(step) % PLACES];
            sum = rows.add(sum, TO_NEIGHBOURS + table * CELLS + usize::from(cell));
        }
        sum
    }

    /// The class of `set`, its sum, and the square that its piece leaves.
    #[inline(always)]
    fn origin<E: Embedding>(&self, set: &MoveSet, rows: &mut E) -> (usize, E::Sum, Bitboard) {
        let (kind, occupied) = (set.lands.kind(), self.position.occupied());
        let class = match set.origin {
            Origin::Hand(_) => PieceKind::COUNT + 6 + kind.index(),
            Origin::Board(_) => kind.index() + 6 * usize::from(set.promotes),
        };
        let mut sum = rows.add(E::Sum::default(), CLASS + class);
        let Origin::Board(from) = set.origin else { return (class, sum, Bitboard::EMPTY) };
        sum = self.square(sum, from, [FROM, FROM_CONTROL, FROM_LANDMARKS], rows);
        for target in attacks::of(self.position.occupant(from), from, occupied) & self.targets {
            sum = rows.add(sum, LEAVES + usize::from(self.standings[target.index()]));
        }
        (class, sum, Bitboard::of(from))
    }

    /// Adds where `square` is, who attacks it, and how it lies to each landmark.
    #[inline(always)]
    fn square<E: Embedding>(
        &self,
        mut sum: E::Sum,
        square: Square,
        [squares, controls, offsets]: [usize; 3],
        rows: &mut E,
    ) -> E::Sum {
        sum = rows.add(sum, squares + square.seen_by(self.us).index());
        sum = rows.add(sum, controls + usize::from(self.controls[square.index()]));
        for (n, landmark) in self.landmarks.into_iter().enumerate() {
            let offset = OFFSET[place(self.us, square).wrapping_add(landmark) % OFFSET.len()];
            sum = rows.add(sum, offsets + n * OFFSETS + usize::from(offset));
        }
        sum
    }
}

#[inline(always)]
fn place(us: Color, square: Square) -> usize {
    PLACE[us.index()][square.index()].into()
}

#[inline(always)]
fn cell(us: Color, piece: Piece) -> u8 {
    1 + piece.kind() as u8 + PieceKind::COUNT as u8 * u8::from(piece.color() != us)
}
