//! SFEN, the text form of a position.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::Position;
use super::PositionError::{self, Malformed};
use super::setup::Setup;
use crate::{Color, Piece, PieceKind, Square};

impl Position {
    /// The position in which an even game starts.
    pub fn start() -> Self {
        "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"
            .parse()
            .expect("the starting position is possible")
    }

    /// Reads a position as a composer may set it up, with doubled pawns or pieces that can never
    /// move. Unless it [is possible](Self::is_possible), it is good only for replaying given moves.
    pub fn composed(sfen: &str) -> Result<Self, PositionError> {
        read(sfen, Setup::finish_composed)
    }
}

/// The move number may be left out, and hands may be in any order.
impl FromStr for Position {
    type Err = PositionError;

    fn from_str(sfen: &str) -> Result<Self, PositionError> {
        read(sfen, Setup::finish)
    }
}

fn read(
    sfen: &str,
    finish: fn(Setup) -> Result<Position, PositionError>,
) -> Result<Position, PositionError> {
    let mut fields = sfen.split_whitespace();
    let (Some(board), Some(side), Some(hands)) = (fields.next(), fields.next(), fields.next())
    else {
        return Err(Malformed("an SFEN has a board, a side to move and hands"));
    };
    let mut setup = Setup::new(match side {
        "b" => Color::Black,
        "w" => Color::White,
        _ => return Err(Malformed("the side to move is b or w")),
    });
    read_board(board, &mut setup)?;
    read_hands(hands, &mut setup)?;
    let ply = fields.next().map_or(Ok(1), str::parse);
    let ply = ply.map_err(|_| Malformed("the move number is not from 0 to 65535"))?;
    if fields.next().is_some() {
        return Err(Malformed("there is more text after the move number"));
    }
    Ok(finish(setup)?.with_ply(ply))
}

fn read_board(board: &str, setup: &mut Setup) -> Result<(), PositionError> {
    const WIDTH: PositionError = Malformed("a rank does not have nine squares");
    if board.split('/').count() != 9 {
        return Err(Malformed("the board does not have nine ranks"));
    }
    for (rank, row) in board.split('/').enumerate() {
        let mut files_left = 9_usize;
        let mut bytes = row.bytes();
        while let Some(byte) = bytes.next() {
            let (width, piece) = match byte {
                b'1'..=b'9' => (byte - b'0', None),
                b'+' => (1, Some(read_promoted(bytes.next())?)),
                _ => (1, Some(read_piece(byte)?)),
            };
            files_left = files_left.checked_sub(width.into()).ok_or(WIDTH)?;
            if let Some(piece) = piece {
                setup.put(piece, Square::at(files_left * 9 + rank))?;
            }
        }
        if files_left != 0 {
            return Err(WIDTH);
        }
    }
    Ok(())
}

fn read_hands(hands: &str, setup: &mut Setup) -> Result<(), PositionError> {
    if hands == "-" {
        return Ok(());
    }
    let mut count = None::<u32>;
    for byte in hands.bytes() {
        if byte.is_ascii_digit() {
            let tens = count.unwrap_or(0).saturating_mul(10);
            count = Some(tens.saturating_add((byte - b'0').into()));
            continue;
        }
        let piece = read_piece(byte)?;
        if piece.kind() == PieceKind::King {
            return Err(Malformed("a king cannot be in hand"));
        }
        setup.hold(piece, count.take().unwrap_or(1))?;
    }
    count.map_or(Ok(()), |_| Err(Malformed("the hands end with a count and no piece")))
}

fn read_piece(letter: u8) -> Result<Piece, PositionError> {
    let color = if letter.is_ascii_uppercase() { Color::Black } else { Color::White };
    let kind = PieceKind::from_letter(letter.to_ascii_uppercase());
    Ok(Piece::new(color, kind.ok_or(Malformed("a piece is not one of PLNSGBRK"))?))
}

fn read_promoted(letter: Option<u8>) -> Result<Piece, PositionError> {
    const UNPROMOTABLE: PositionError = Malformed("+ is not followed by a piece that promotes");
    let piece = read_piece(letter.ok_or(UNPROMOTABLE)?)?;
    Ok(Piece::new(piece.color(), piece.kind().promoted().ok_or(UNPROMOTABLE)?))
}

/// How each piece is written, and its length. The last entry is for an empty square.
static SPELLINGS: [([u8; 2], u8); Piece::SLOTS + 1] = {
    let mut table = [([0; 2], 0); _];
    let mut n = 0;
    while let Some(piece) = Piece::nth(n) {
        let letter = piece.kind().letter() as u8;
        let letter = if matches!(piece.color(), Color::Black) {
            letter
        } else {
            letter.to_ascii_lowercase()
        };
        table[piece.index()] =
            if piece.kind().is_promoted() { ([b'+', letter], 2) } else { ([letter, 0], 1) };
        n += 1;
    }
    table
};

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Teachers are sent millions, so this does not branch on the pieces: it writes everything,
        // and steps over what belongs.
        let (mut text, mut length) = ([0; 9 * 19 + 2], 0);
        for rank in 0..9 {
            let mut gap = 0;
            for file in (0..9).rev() {
                let piece = self.piece_on(Square::at(file * 9 + rank));
                let (spelling, size) = SPELLINGS[piece.map_or(Piece::SLOTS, Piece::index)];
                text[length] = b'0' + gap;
                length += usize::from((gap > 0) & (size > 0));
                text[length..length + 2].copy_from_slice(&spelling);
                length += usize::from(size);
                gap = (gap + 1) * u8::from(size == 0);
            }
            text[length] = b'0' + gap;
            length += usize::from(gap > 0);
            text[length] = if rank < 8 { b'/' } else { b' ' };
            length += 1;
        }
        f.write_str(str::from_utf8(&text[..length]).expect("it is ASCII"))?;
        f.write_str(if self.side_to_move() == Color::Black { "b " } else { "w " })?;
        if Color::ALL.iter().all(|&color| self.hand(color).is_empty()) {
            f.write_char('-')?;
        }
        for color in Color::ALL {
            for kind in PieceKind::IN_HAND.into_iter().rev() {
                match self.hand(color).count(kind) {
                    0 => {}
                    1 => Piece::new(color, kind).fmt(f)?,
                    count => write!(f, "{count}{}", Piece::new(color, kind))?,
                }
            }
        }
        write!(f, " {}", self.ply())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
