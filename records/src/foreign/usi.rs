//! Lists with the argument of a `position` command, an SFEN, or bare moves on each line.

use std::io::Read;

use yonabe_engine::{Color, Game, Move};

use super::ReadError;
use super::lines::Lines;
use super::transcript::{MAX_MOVES, Notation, Transcript};
use crate::{DrawReason, Ending, WinReason};

/// A list of positions is kept in memory, at about 300 bytes for each line and each move.
const MAX_LISTED_POSITIONS: usize = 2_000_000;
const MAX_LISTED_MOVES: usize = 1000;

/// Reads a list of positions to play or search from, each with its line's number. A line is an SFEN
/// or the argument of a `position` command, and `#` begins a comment.
pub fn read_positions(file: impl Read) -> Result<Vec<(u64, Game)>, ReadError> {
    let (mut lines, mut games, mut positions) = (Lines::new(file), Vec::new(), 0);
    while let Some((number, line)) = lines.next_uncommented()? {
        let game = parse_game(without_comment(&line), MAX_LISTED_MOVES);
        let game = game.map_err(|cause| ReadError::Line(number, cause))?;
        positions += game.positions().len();
        if positions > MAX_LISTED_POSITIONS {
            let cause =
                format!("the file is past the limit of {MAX_LISTED_POSITIONS} lines and moves");
            return Err(ReadError::Line(number, cause));
        }
        games.push((number, game));
    }
    Ok(games)
}

/// The moves are counted first, since each that is played takes memory.
pub(super) fn parse_game(text: &str, most_moves: usize) -> Result<Game, String> {
    let moves = text.split_once("moves").map_or("", |(_, moves)| moves);
    if moves.split_whitespace().nth(most_moves).is_some() {
        return Err(format!("the game has more than {most_moves} moves"));
    }
    text.parse::<Game>().map_err(|error| error.to_string())
}

fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

pub(super) fn is_telling(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or("");
    matches!(first, "position" | "startpos" | "sfen")
        || first.matches('/').count() == 8
        || first.parse::<Move>().is_ok()
}

pub(super) struct Usi;

impl Notation for Usi {
    fn opens_next(&self, _: &str, _: &Transcript) -> bool {
        true
    }

    fn read(&mut self, line: &str, transcript: &mut Transcript) -> Result<(), String> {
        let mut words: Vec<_> = without_comment(line).split_whitespace().collect();
        let last_word = words.pop_if(|word| ending(word, Color::Black).is_some());
        match words.first() {
            None => return Ok(()),
            Some(first) if first.parse::<Move>().is_ok() => words.insert(0, "startpos moves"),
            Some(_) => {}
        }
        transcript.game = Some(parse_game(&words.join(" "), MAX_MOVES)?);
        transcript.ending = last_word.and_then(|word| ending(word, transcript.mover()));
        Ok(())
    }

    fn close(&mut self, _: &mut Transcript) -> Result<(), String> {
        Ok(())
    }
}

/// What a word after the last move means. The first two are USI's, and the others ShogiGUI's.
fn ending(word: &str, mover: Color) -> Option<Ending> {
    Some(match word {
        "resign" => Ending::Win { winner: !mover, by: WinReason::Resignation },
        "win" => Ending::Win { winner: mover, by: WinReason::Declaration },
        "timeout" => Ending::Win { winner: !mover, by: WinReason::Time },
        "rep_draw" => Ending::Draw(DrawReason::Repetition),
        "draw" => Ending::Draw(DrawReason::Impasse),
        "break" => Ending::Unfinished,
        _ => return None,
    })
}
