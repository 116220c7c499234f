//! PackedSfen, the 256-bit position that shogi training data is traded in.
//!
//! From the lowest bit up: the side to move; each king's square in 7 bits; a prefix code for each
//! other square; then the pieces in hand, and those left in the box. A piece off the board is
//! one bit shorter than on it and leaves a one-bit empty square, so the total never changes.

use super::Position;
use super::PositionError::{self, Malformed};
use super::setup::Setup;
use crate::{Color, Piece, PieceKind, Square};

/// A position in 32 bytes, without its move number.
///
/// ```
/// use yonabe_engine::Position;
/// let packed = Position::start().pack().expect("it has both kings");
/// assert_eq!(packed.unpack(), Ok(Position::start()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PackedSfen(pub [u8; 32]);

/// Some bits, and how many.
#[derive(Clone, Copy)]
struct Code(u8, u8);

/// A piece off the board: its kind, a promotion bit unless it is a gold, and its colour.
/// On the board, a 1 comes first. Kings have no code.
const fn code(piece: Piece) -> Option<Code> {
    let Code(kind, length) = match piece.kind().unpromoted() {
        PieceKind::Pawn => Code(0b0, 1),
        PieceKind::Lance => Code(0b001, 3),
        PieceKind::Knight => Code(0b101, 3),
        PieceKind::Silver => Code(0b011, 3),
        PieceKind::Bishop => Code(0b01111, 5),
        PieceKind::Rook => Code(0b11111, 5),
        PieceKind::Gold => return Some(Code(0b0111 | (piece.color() as u8) << 4, 5)),
        _ => return None,
    };
    let flags = piece.kind().is_promoted() as u8 | (piece.color() as u8) << 1;
    Some(Code(kind | flags << length, length + 2))
}

/// A piece in the box is written as if Black held it promoted, and a gold as White's silver.
fn in_box(kind: PieceKind) -> Piece {
    match kind.promoted() {
        Some(promoted) => Piece::new(Color::Black, promoted),
        None => Piece::new(Color::White, PieceKind::ProSilver),
    }
}

/// The piece whose code starts each run of seven bits, and the code's length.
static DECODE: [(Piece, u8); 128] = {
    let mut table = [(Piece::new(Color::Black, PieceKind::Pawn), 0); 128];
    let mut n = 0;
    while let Some(piece) = Piece::nth(n) {
        if let Some(Code(bits, length)) = code(piece) {
            let mut run = bits as usize;
            while run < 128 {
                table[run] = (piece, length);
                run += 1 << length;
            }
        }
        n += 1;
    }
    table
};

/// So many empty squares, and the piece after them, fit in one look at the bits.
const LONGEST_RUN: usize = 48;

/// A place in the 256 bits. The padding lets any place be read as a whole word.
struct Bits {
    bytes: [u8; 48],
    at: usize,
}

impl Bits {
    fn write(&mut self, Code(bits, length): Code) {
        let [low, high] = (u16::from(bits) << (self.at % 8)).to_le_bytes();
        self.bytes[self.at / 8] |= low;
        self.bytes[self.at / 8 + 1] |= high;
        self.at += usize::from(length);
    }

    /// At least the next 57 bits, which are zero past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let word = self.bytes[(self.at / 8).min(32)..].first_chunk().expect("there is padding");
        u64::from_le_bytes(*word) >> (self.at % 8)
    }

    /// `ahead` has the next bits.
    #[inline]
    fn read_piece(&mut self, ahead: u64) -> Piece {
        let (piece, length) = DECODE[ahead as usize & 127];
        self.at += usize::from(length);
        piece
    }
}

impl Position {
    /// This position in 32 bytes, unless a king is missing, which the format has no room for.
    pub fn pack(&self) -> Option<PackedSfen> {
        let mut bits = Bits { bytes: [0; 48], at: 0 };
        bits.write(Code(self.side_to_move() as u8, 1));
        for color in Color::ALL {
            bits.write(Code(self.king(color)? as u8, 7));
        }
        let mut used = [0; 8];
        let mut next_square = 0;
        for (square, piece) in self.pieces() {
            bits.at += square.index() - next_square;
            next_square = square.index() + 1;
            if let Some(Code(code, length)) = code(piece) {
                bits.write(Code(code << 1 | 1, length + 1));
                used[piece.kind().unpromoted().index()] += 1;
            }
        }
        bits.at += Square::COUNT - next_square;
        for color in Color::ALL {
            for kind in PieceKind::IN_HAND {
                for _ in 0..self.hand(color).count(kind) {
                    bits.write(code(Piece::new(color, kind))?);
                    used[kind.index()] += 1;
                }
            }
        }
        for kind in PieceKind::IN_HAND {
            for _ in used[kind.index()]..kind.in_set() {
                bits.write(code(in_box(kind))?);
            }
        }
        bits.bytes.first_chunk().copied().map(PackedSfen)
    }
}

impl PackedSfen {
    /// Whose turn it is, without unpacking the rest.
    pub const fn side_to_move(&self) -> Color {
        Color::ALL[self.0[0] as usize & 1]
    }

    /// The piece whose code starts the low seven of these `bits`, and the length of that code.
    pub fn piece_at(bits: u8) -> (Piece, u8) {
        DECODE[usize::from(bits & 127)]
    }

    /// The position, with move number 1.
    pub fn unpack(&self) -> Result<Position, PositionError> {
        let mut setup = Setup::new(self.side_to_move());
        self.for_each_piece(|piece, square| match square {
            Some(square) => setup.put(piece, square),
            None => setup.hold(piece, 1),
        })?;
        setup.finish()
    }

    /// Black's and White's.
    #[inline]
    pub(crate) fn kings(&self) -> Result<[Square; 2], PositionError> {
        let head = usize::from(u16::from_le_bytes([self.0[0], self.0[1]]));
        let kings = [head >> 1 & 127, head >> 8 & 127];
        if kings[0] == kings[1] || kings[0].max(kings[1]) >= Square::COUNT {
            return Err(Malformed("the kings are not on two squares of the board"));
        }
        Ok(kings.map(Square::at))
    }

    /// Gives each piece in play to `sink`, with its square unless it is in hand.
    #[inline(always)]
    pub(crate) fn for_each_piece(
        &self,
        mut sink: impl FnMut(Piece, Option<Square>) -> Result<(), PositionError>,
    ) -> Result<(), PositionError> {
        let mut bits = Bits { bytes: [0; 48], at: 15 };
        bits.bytes[..32].copy_from_slice(&self.0);
        let kings = self.kings()?;
        for color in Color::ALL {
            sink(Piece::new(color, PieceKind::King), Some(kings[color.index()]))?;
        }

        // `place` counts the 79 squares that have no king.
        let [black, white] = kings.map(Square::index);
        let (low, high, mut place) = (black.min(white), black.max(white), 0);
        loop {
            let ahead = bits.peek();
            let empties = (ahead | 1 << LONGEST_RUN).trailing_zeros() as usize;
            if place + empties >= 79 {
                bits.at += 79 - place;
                break;
            }
            (bits.at, place) = (bits.at + empties, place + empties);
            if empties < LONGEST_RUN {
                let square = place + usize::from(place >= low) + usize::from(place + 1 >= high);
                (bits.at, place) = (bits.at + 1, place + 1);
                sink(bits.read_piece(ahead >> empties >> 1), Some(Square::at(square)))?;
            }
        }
        while bits.at < 256 {
            let piece = bits.read_piece(bits.peek());
            if !piece.kind().is_promoted() {
                sink(piece, None)?;
            }
        }
        if bits.at == 256 {
            Ok(())
        } else {
            Err(Malformed("the pieces do not fill 256 bits exactly"))
        }
    }
}
