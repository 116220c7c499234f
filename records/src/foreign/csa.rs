//! CSA records, up to version 3.

use std::time::Duration;

use yonabe_engine::{Color, Game, Move, Piece, PieceKind, Position, Square};

use super::diagram::{self, Diagram};
use super::transcript::{Notation, Transcript};
use super::{quoting, server};
use crate::{DrawReason, Ending, WinReason};

/// In the order of [`PieceKind::ALL`].
const KINDS: [&str; 14] =
    ["FU", "KY", "KE", "GI", "KA", "HI", "KI", "OU", "TO", "NY", "NK", "NG", "UM", "RY"];

/// Lines that say nothing of the moves. All but the first are 81Dojo's.
const HEADERS: [&str; 4] = ["$", "To_Move:", "I+", "I-"];

pub(super) fn is_telling(line: &str) -> bool {
    let is_move =
        line.starts_with(['+', '-']) && line.get(5..7).is_some_and(|it| kind(it).is_some());
    is_move || opens_game(line) || line.starts_with("'CSA")
}

fn opens_game(line: &str) -> bool {
    matches!(
        line.as_bytes(),
        [b'V', b'0'..=b'9', ..] | [b'N', b'+' | b'-', ..] | [b'P', b'I' | b'1' | b'+' | b'-', ..]
    )
}

#[derive(Default)]
pub(super) struct Csa {
    diagram: Diagram,
}

impl Notation for Csa {
    fn opens_next(&self, line: &str, so_far: &Transcript) -> bool {
        line == "/" || so_far.game.is_some() && opens_game(line)
    }

    fn read(&mut self, line: &str, transcript: &mut Transcript) -> Result<(), String> {
        if let Some((side, name)) = line.strip_prefix('N').and_then(signed) {
            transcript.players[side.index()] = name.trim().into();
        } else if line.starts_with(['\'', '#']) {
            server::read(line, transcript);
        } else if !HEADERS.iter().any(|header| line.starts_with(header)) {
            let statements = line.split(',').map(str::trim).filter(|it| !it.is_empty());
            for statement in statements.take_while(|it| !it.starts_with('\'')) {
                self.obey(statement, transcript)?;
            }
        }
        Ok(())
    }

    fn close(&mut self, transcript: &mut Transcript) -> Result<(), String> {
        let is_blank = std::mem::take(&mut self.diagram).is_blank();
        let is_whole = is_blank || transcript.game.is_some();
        is_whole.then_some(()).ok_or("the position lacks a line with + or - for its mover".into())
    }
}

impl Csa {
    fn obey(&mut self, statement: &str, transcript: &mut Transcript) -> Result<(), String> {
        let unknown = || quoting(statement, "is not CSA");
        let (head, rest) = statement.split_at_checked(1).ok_or_else(unknown)?;
        match (head, signed(statement)) {
            ("V" | "/", _) => {}
            ("P", _) => self.place(rest).ok_or_else(unknown)?,
            ("T", _) => {
                let seconds = rest.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
                transcript.time(seconds.ok_or_else(unknown)?);
            }
            ("%", _) => end(rest, transcript),
            (_, Some((side, ""))) if transcript.game.is_none() => self.begin(side, transcript)?,
            (_, Some((side, text))) => {
                let (from, to, kind) = spelled_move(text).ok_or_else(unknown)?;
                if transcript.game.is_none() {
                    self.begin(side, transcript)?;
                }
                transcript.play(|position, _| {
                    resolve(position, from, to, Piece::new(side, kind))
                        .ok_or_else(|| quoting(statement, format_args!("is illegal in {position}")))
                })?;
            }
            _ => return Err(unknown()),
        }
        Ok(())
    }

    fn begin(&mut self, mover: Color, transcript: &mut Transcript) -> Result<(), String> {
        if self.diagram.is_blank() {
            self.diagram.set_up(&Position::start());
        }
        self.diagram.mover = mover;
        // A game that cannot start has begun all the same, as far as finding the next goes.
        transcript.game = Some(Game::default());
        transcript.game = Some(Game::new(self.diagram.position()?));
        Ok(())
    }

    /// A statement after its `P`.
    fn place(&mut self, text: &str) -> Option<()> {
        let (head, rest) = text.split_at_checked(1)?;
        match (head, signed(text)) {
            ("I", _) => {
                self.diagram.set_up(&Position::start());
                for at in (0..rest.len()).step_by(4) {
                    self.diagram.board[square(rest.get(at..at + 2)?)?.index()] = None;
                }
            }
            (_, Some((side, pieces))) => {
                for at in (0..pieces.len()).step_by(4) {
                    let piece = |name| Some(Piece::new(side, kind(name)?));
                    match pieces.get(at..at + 4)?.split_at_checked(2)? {
                        ("00", "AL") => self.diagram.hand_over_rest(side),
                        ("00", name) => self.diagram.hands.push(piece(name)?),
                        (place, name) => {
                            self.diagram.board[square(place)?.index()] = Some(piece(name)?)
                        }
                    }
                }
            }
            _ => self.place_rank(head.parse().ok()?, rest)?,
        }
        Some(())
    }

    /// Programs disagree about the spaces around an empty square.
    fn place_rank(&mut self, rank: u32, mut text: &str) -> Option<()> {
        for file in (1..=9).rev() {
            text = text.trim_start();
            let piece = match signed(text) {
                Some((side, rest)) => Some(Piece::new(side, kind(rest.get(..2)?)?)),
                None => text.starts_with('*').then_some(None)?,
            };
            text = &text[if piece.is_some() { 3 } else { 1 }..];
            self.diagram.board[diagram::square(file, rank)?.index()] = piece;
        }
        text.is_empty().then_some(())
    }
}

fn signed(text: &str) -> Option<(Color, &str)> {
    let black = text.strip_prefix('+').map(|rest| (Color::Black, rest));
    black.or_else(|| Some((Color::White, text.strip_prefix('-')?)))
}

pub(super) fn kind(name: &str) -> Option<PieceKind> {
    Some(PieceKind::ALL[KINDS.iter().position(|&known| known == name)?])
}

fn square(digits: &str) -> Option<Square> {
    digits.parse::<u32>().ok().and_then(|number| diagram::square(number / 10, number % 10))
}

/// Where from, unless it is a drop; where to; and what stands there afterwards.
fn spelled_move(text: &str) -> Option<(Option<Square>, Square, PieceKind)> {
    let from = match text.get(..2)? {
        "00" => None,
        digits => Some(square(digits)?),
    };
    Some((from, square(text.get(2..4)?)?, kind(text.get(4..)?)?))
}

fn resolve(position: &Position, from: Option<Square>, to: Square, piece: Piece) -> Option<Move> {
    let fits = |&&mv: &&Move| {
        (mv.from(), mv.to()) == (from, to)
            && position.is_legal(mv)
            && position.after(mv).piece_on(to) == Some(piece)
    };
    position.legal_moves().iter().find(fits).copied()
}

pub(super) fn end(word: &str, transcript: &mut Transcript) {
    if word.contains("ILLEGAL") {
        transcript.note_foul();
    }
    let (mover, win) = (transcript.mover(), |winner, by| Ending::Win { winner, by });
    transcript.end(match word {
        "TORYO" => win(!mover, WinReason::Resignation),
        "TSUMI" => win(!mover, WinReason::Mate),
        "TIME_UP" => win(!mover, WinReason::Time),
        "KACHI" => win(mover, WinReason::Declaration),
        "ILLEGAL_MOVE" => win(!mover, WinReason::Foul),
        "+ILLEGAL_ACTION" => win(Color::White, WinReason::Foul),
        "-ILLEGAL_ACTION" => win(Color::Black, WinReason::Foul),
        "SENNICHITE" => Ending::Draw(DrawReason::Repetition),
        "JISHOGI" | "HIKIWAKE" => Ending::Draw(DrawReason::Impasse),
        "MAX_MOVES" => Ending::Draw(DrawReason::MoveLimit),
        _ => Ending::Unfinished,
    });
}
