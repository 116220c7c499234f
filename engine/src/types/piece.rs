use std::fmt;
use std::num::NonZeroU8;
use std::ops::Not;

indexed_enum! {
    /// A side.
    Color {
        /// Sente, who moves first and plays toward rank a.
        Black
        /// Gote.
        White
    }
}

impl Not for Color {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

indexed_enum! {
    /// A kind of piece. Promotion adds 8 to the index.
    #[allow(missing_docs)]
    PieceKind {
        Pawn Lance Knight Silver Bishop Rook Gold King
        ProPawn ProLance ProKnight ProSilver Horse Dragon
    }
}

impl PieceKind {
    /// The kinds that can be held in hand, cheapest first.
    pub const IN_HAND: [Self; 7] =
        [Self::Pawn, Self::Lance, Self::Knight, Self::Silver, Self::Gold, Self::Bishop, Self::Rook];

    // These are references, since an array that is indexed by value is first copied to the stack.
    const LETTERS: &[u8; 8] = b"PLNSBRGK";
    pub(crate) const IN_SET: &[u32; 8] = &[18, 4, 4, 4, 2, 2, 4, 2];
    const VALUES: &[i32; Self::COUNT] =
        &[90, 290, 350, 470, 760, 890, 530, 0, 520, 510, 520, 530, 980, 1180];

    /// What this kind promotes to, if it can promote.
    #[inline]
    pub const fn promoted(self) -> Option<Self> {
        Self::from_index(self.index() + 8)
    }

    /// What this kind becomes when it is captured.
    #[inline]
    pub const fn unpromoted(self) -> Self {
        Self::from_index(self.index() & 7).expect("there are more than 8 kinds")
    }

    /// Whether this is the promoted side of a piece.
    #[inline]
    pub const fn is_promoted(self) -> bool {
        self.index() >= 8
    }

    /// How many pieces of this kind, promoted or not, a set has.
    #[inline]
    pub const fn in_set(self) -> u32 {
        Self::IN_SET[self.unpromoted().index()]
    }

    /// A rough worth on the board, on the scale of [`Score`](crate::Score).
    #[inline]
    pub const fn value(self) -> i32 {
        Self::VALUES[self.index()]
    }

    /// What capturing this kind gains: the opponent loses it, and we get it in hand.
    #[inline]
    pub(crate) const fn capture_value(self) -> i32 {
        self.value() + self.unpromoted().value()
    }

    /// The upper-case USI letter of the unpromoted kind.
    pub(crate) const fn letter(self) -> char {
        Self::LETTERS[self.unpromoted().index()] as char
    }

    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        Self::LETTERS.iter().position(|&known| known == letter).and_then(Self::from_index)
    }
}

/// A kind of piece and its owner, in one byte (also as an `Option`).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece(NonZeroU8);

impl Piece {
    /// The length of a table indexed by [`index`](Self::index).
    pub(crate) const SLOTS: usize = 32;

    /// `color`'s piece of `kind`.
    #[inline]
    pub const fn new(color: Color, kind: PieceKind) -> Self {
        Self(NonZeroU8::MIN.saturating_add((color as u8) << 4 | kind as u8))
    }

    /// Whose it is.
    #[inline]
    pub const fn color(self) -> Color {
        if self.0.get() & 16 == 0 { Color::Black } else { Color::White }
    }

    /// What it is.
    #[inline]
    pub const fn kind(self) -> PieceKind {
        PieceKind::from_index((self.0.get() as usize - 1) & 15).expect("made from a kind")
    }

    /// A number that is never 0 and is below 32.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize % Self::SLOTS
    }

    /// If `promotes`, the promoted side of a piece that has one.
    #[inline]
    pub(crate) const fn promoted_if(self, promotes: bool) -> Self {
        Self(self.0.saturating_add(promotes as u8 * 8))
    }

    /// The `n`th of the 28 pieces, for filling tables at compile time.
    pub(crate) const fn nth(n: usize) -> Option<Self> {
        match Color::from_index(n / PieceKind::COUNT) {
            Some(color) => Some(Self::new(color, PieceKind::ALL[n % PieceKind::COUNT])),
            None => None,
        }
    }
}

/// As in SFEN: `P` is Black's pawn and `+r` White's dragon.
impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use fmt::Write;
        if self.kind().is_promoted() {
            f.write_char('+')?;
        }
        f.write_char(match self.color() {
            Color::Black => self.kind().letter(),
            Color::White => self.kind().letter().to_ascii_lowercase(),
        })
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
