//! Lists with the argument of a `position` command, an SFEN, or bare moves on each line.

use yonabe_engine::{Game, Move};

use super::transcript::{Notation, Transcript};
use crate::{Ending, WinReason};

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
        let mut words: Vec<_> = line.split('#').next().unwrap_or("").split_whitespace().collect();
        let last_word = words.pop_if(|word| matches!(*word, "resign" | "win"));
        match words.first() {
            None => return Ok(()),
            Some(first) if first.parse::<Move>().is_ok() => words.insert(0, "startpos moves"),
            Some(_) => {}
        }
        transcript.game = Some(words.join(" ").parse::<Game>().map_err(|error| error.to_string())?);
        transcript.ending = last_word.map(|word| match word {
            "win" => Ending::Win { winner: transcript.mover(), by: WinReason::Declaration },
            _ => Ending::Win { winner: !transcript.mover(), by: WinReason::Resignation },
        });
        Ok(())
    }

    fn close(&mut self, _: &mut Transcript) -> Result<(), String> {
        Ok(())
    }
}
