//! Which squares a piece attacks. All tables are built at compile time.
//!
//! Sliders use kindergarten bitboards, which need only a 64-bit multiplication and so run at one
//! speed on every CPU and in WASM. A rank or a diagonal has one square on each file, only the
//! seven inner files can block, and those files are 63 adjacent bits. One product gathers a
//! line's blockers into an index; the table answers with whole files, and the line masks them.

use crate::{Bitboard, Color, Piece, PieceKind, Square};

/// A step in (files, ranks).
type Step = (isize, isize);

/// Opposite directions differ in their lowest bit. The first is Black's forward.
const DIRECTIONS: [Step; 8] =
    [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, 1), (-1, 1), (1, -1)];

/// Stands for a direction between squares that share no line. Its rays are empty.
const UNALIGNED: u8 = 8;

/// `for` over `0..end`, which constants cannot use.
macro_rules! each {
    ($n:ident in $end:expr => $body:expr) => {{
        let mut $n = 0;
        while $n < $end {
            $body;
            $n += 1;
        }
    }};
}

const fn shifted(square: usize, (files, ranks): Step) -> Option<Square> {
    Square::new((square / 9).wrapping_add_signed(files), (square % 9).wrapping_add_signed(ranks))
}

/// The squares from each square to the edge, by direction.
static RAYS: [[Bitboard; 16]; 81] = {
    let mut rays = [[Bitboard::EMPTY; 16]; 81];
    each!(from in 81 => each!(direction in 8 => {
        let mut at = from;
        while let Some(next) = shifted(at, DIRECTIONS[direction]) {
            at = next.index();
            rays[from][direction].0 |= 1 << at;
        }
    }));
    rays
};

static DIRECTION_BETWEEN: [[u8; 81]; 81] = {
    let mut table = [[UNALIGNED; 81]; 81];
    each!(from in 81 => each!(direction in 8 => each!(to in 81 => {
        if RAYS[from][direction].0 >> to & 1 != 0 {
            table[from][to] = direction as u8;
        }
    })));
    table
};

/// The single steps of Black's pieces.
const fn steps_of(kind: PieceKind) -> &'static [Step] {
    use PieceKind::*;
    match kind {
        Pawn => &[(0, -1)],
        Knight => &[(-1, -2), (1, -2)],
        Silver => &[(-1, -1), (0, -1), (1, -1), (-1, 1), (1, 1)],
        Gold | ProPawn | ProLance | ProKnight | ProSilver => {
            &[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (0, 1)]
        }
        King | Horse | Dragon => &DIRECTIONS,
        Lance | Bishop | Rook => &[],
    }
}

/// By square first, since finding a square's attackers reads several pieces' steps from it.
static STEPS: [[Bitboard; Piece::SLOTS]; 81] = {
    let mut table = [[Bitboard::EMPTY; Piece::SLOTS]; 81];
    let mut n = 0;
    while let Some(piece) = Piece::nth(n) {
        let steps = steps_of(piece.kind());
        let forward = if matches!(piece.color(), Color::Black) { 1 } else { -1 };
        each!(from in 81 => each!(s in steps.len() => {
            if let Some(to) = shifted(from, (steps[s].0, steps[s].1 * forward)) {
                table[from][piece.index()].0 |= 1 << to.index();
            }
        }));
        n += 1;
    }
    table
};

/// By a slider's place on a line of nine, and the blockers on its seven inner places: the union
/// of `first << stride × place` over the places that it reaches.
const fn reach_table(first: u128, stride: usize) -> [[Bitboard; 128]; 9] {
    let mut table = [[Bitboard::EMPTY; 128]; 9];
    each!(from in 9 => each!(inner in 128 => each!(to in 9 => {
        let (low, high) = if from < to { (from, to) } else { (to, from) };
        if low != high && (inner << 1) & ((1 << high) - (2 << low)) == 0 {
            table[from][inner].0 |= first << (stride * to);
        }
    })));
    table
}

static FILES_REACHED: [[Bitboard; 128]; 9] = reach_table(0x1ff, 9);
static RANKS_REACHED: [[Bitboard; 128]; 9] = reach_table(Bitboard::far_ranks(Color::Black, 1).0, 1);

/// A rank or diagonal through one square.
#[derive(Clone, Copy)]
struct Crossing {
    squares: Bitboard,
    /// Its squares on the inner files, shifted down by one file.
    inner: u64,
    /// Multiplies the bit on each inner file into the top seven bits, in order of file.
    gather: u64,
}

impl Crossing {
    const fn new(square: usize, direction: usize) -> Self {
        let squares = Bitboard(RAYS[square][direction].0 | RAYS[square][direction + 1].0);
        let inner = (squares.0 >> 9) as u64 & (u64::MAX >> 1);
        let mut gather = 0;
        each!(bit in 63 => if inner >> bit & 1 != 0 { gather |= 1 << (57 + bit / 9 - bit) });
        Self { squares, inner, gather }
    }

    #[inline]
    fn attacks(&self, file: u8, occupied: Bitboard) -> Bitboard {
        let blockers = ((occupied.0 >> 9) as u64 & self.inner).wrapping_mul(self.gather) >> 57;
        FILES_REACHED[usize::from(file)][blockers as usize] & self.squares
    }
}

/// Everything about the lines through one square.
#[derive(Clone, Copy)]
struct Lines {
    across: Crossing,
    diagonals: [Crossing; 2],
    along: Bitboard,
    straight: Bitboard,
    slanted: Bitboard,
    file: u8,
    rank: u8,
}

impl Lines {
    const fn new(square: usize) -> Self {
        let across = Crossing::new(square, 2);
        let diagonals = [Crossing::new(square, 4), Crossing::new(square, 6)];
        let along = Bitboard(RAYS[square][0].0 | RAYS[square][1].0);
        Self {
            across,
            diagonals,
            along,
            straight: Bitboard(along.0 | across.squares.0),
            slanted: Bitboard(diagonals[0].squares.0 | diagonals[1].squares.0),
            file: (square / 9) as u8,
            rank: (square % 9) as u8,
        }
    }

    /// The whole ranks that a slider reaches along this file.
    #[inline]
    fn ranks_reached(&self, occupied: Bitboard) -> Bitboard {
        // No file's inner squares straddle bit 64.
        let half = if self.file < 7 { occupied.0 as u64 } else { (occupied.0 >> 64) as u64 };
        let blockers = half.wrapping_shr(9 * u32::from(self.file) + 1) & 127;
        RANKS_REACHED[usize::from(self.rank)][blockers as usize]
    }
}

static LINES: [Lines; 81] = {
    let mut lines = [Lines::new(0); 81];
    each!(square in 81 => lines[square] = Lines::new(square));
    lines
};

/// The squares that a piece attacks without sliding.
#[inline]
pub(crate) fn steps(color: Color, kind: PieceKind, from: Square) -> Bitboard {
    steps_of_piece(Piece::new(color, kind), from)
}

/// The same for `piece`.
#[inline]
pub(crate) fn steps_of_piece(piece: Piece, from: Square) -> Bitboard {
    STEPS[from.index()][piece.index()]
}

/// The up to eight squares around `square`.
#[inline]
pub(crate) fn ring(square: Square) -> Bitboard {
    steps(Color::Black, PieceKind::King, square)
}

/// The squares within two steps of a king on `square`.
#[inline]
pub(crate) fn vicinity(square: Square) -> Bitboard {
    static VICINITIES: [Bitboard; 81] = {
        let mut table = [Bitboard::EMPTY; 81];
        each!(from in 81 => each!(to in 81 => {
            if (from / 9usize).abs_diff(to / 9) <= 2 && (from % 9).abs_diff(to % 9) <= 2 {
                table[from].0 |= 1 << to;
            }
        }));
        table
    };
    VICINITIES[square.index()]
}

#[inline]
pub(crate) fn lance(color: Color, from: Square, occupied: Bitboard) -> Bitboard {
    LINES[from.index()].ranks_reached(occupied) & ahead(color, from)
}

#[inline]
pub(crate) fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let Lines { diagonals: [rising, falling], file, .. } = &LINES[from.index()];
    rising.attacks(*file, occupied) | falling.attacks(*file, occupied)
}

#[inline]
pub(crate) fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    let lines = &LINES[from.index()];
    lines.ranks_reached(occupied) & lines.along | lines.across.attacks(lines.file, occupied)
}

/// Everything that `piece` attacks.
#[inline(always)]
pub(crate) fn of(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let steps = steps_of_piece(piece, from);
    match piece.kind() {
        PieceKind::Lance => lance(piece.color(), from, occupied),
        PieceKind::Bishop | PieceKind::Horse => steps | bishop(from, occupied),
        PieceKind::Rook | PieceKind::Dragon => steps | rook(from, occupied),
        _ => steps,
    }
}

/// What `color`'s lance attacks on an empty board.
#[inline]
pub(crate) fn ahead(color: Color, from: Square) -> Bitboard {
    RAYS[from.index()][color.index()]
}

/// What a bishop attacks on an empty board.
#[inline]
pub(crate) fn slanted(from: Square) -> Bitboard {
    LINES[from.index()].slanted
}

/// What a rook attacks on an empty board.
#[inline]
pub(crate) fn straight(from: Square) -> Bitboard {
    LINES[from.index()].straight
}

#[inline]
fn direction(from: Square, to: Square) -> usize {
    usize::from(DIRECTION_BETWEEN[from.index()][to.index()] & 15)
}

/// The squares strictly between two that share a line, and otherwise none.
#[inline]
pub(crate) fn between(a: Square, b: Square) -> Bitboard {
    let direction = direction(a, b);
    RAYS[a.index()][direction] & RAYS[b.index()][direction ^ 1]
}

/// The squares from `origin`, exclusive, through `through` to the edge; none if they share no line.
#[inline]
pub(crate) fn ray(origin: Square, through: Square) -> Bitboard {
    RAYS[origin.index()][direction(origin, through)]
}
