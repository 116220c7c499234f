//! What shogi-server (floodgate) and 81Dojo add to CSA to say how a game ended.
//!
//! The `%` line is only what a player sent, and a foul has none. A false declaration is `%KACHI`
//! like a true one. So the server's own word wins.

use yonabe_engine::{Color, Repetition};

use super::transcript::Transcript;
use crate::{DrawReason, Ending, WinReason};

/// Takes note of a line that begins with `'` or `#`. Most are only comments.
pub(super) fn read(line: &str, transcript: &mut Transcript) {
    if let Some(summary) = line.strip_prefix("'summary:") {
        return sum_up(summary, transcript);
    }
    let word = if line.starts_with("'ILLEGAL_MOVE(") { "#ILLEGAL_MOVE" } else { line };
    let is_open = transcript.ending.as_ref().is_none_or(|ending| {
        matches!(ending, Ending::Unfinished | Ending::Win { by: WinReason::Declaration, .. })
    });
    match word.strip_prefix('#') {
        Some("SENTE_WIN") => award(Color::Black, transcript),
        Some("GOTE_WIN") => award(Color::White, transcript),
        Some(reason) if is_open => give_reason(&reason.to_lowercase(), transcript),
        _ => {}
    }
}

/// The rest of `'summary:illegal kachi:alpha lose:beta win`. Black comes first.
fn sum_up(summary: &str, transcript: &mut Transcript) {
    let (reason, players) = summary.split_once(':').unwrap_or((summary, ""));
    give_reason(reason, transcript);
    let mut outcomes = players.split(':').filter_map(|player| Some(player.rsplit_once(' ')?.1));
    match outcomes.find(|outcome| matches!(*outcome, "win" | "lose" | "draw")) {
        Some("win") => award(Color::Black, transcript),
        Some("lose") => award(Color::White, transcript),
        // A game that was suspended or cut off is summed up as a draw, and has no result.
        Some(_) => drop(transcript.ending.take_if(|ending| ending.winner().is_some())),
        None => {}
    }
}

fn give_reason(reason: &str, transcript: &mut Transcript) {
    let (mover, win) = (transcript.mover(), |winner, by| Ending::Win { winner, by });
    let ending = match reason.replace(' ', "_").as_str() {
        "illegal_move" | "illegal_kachi" | "uchifuzume" | "oute_kaihimore" => {
            transcript.note_foul();
            win(!mover, WinReason::Foul)
        }
        "toryo" | "resign" => win(!mover, WinReason::Resignation),
        "time_up" => win(!mover, WinReason::Time),
        "kachi" => win(mover, WinReason::Declaration),
        "oute_sennichite" => match transcript.game.as_ref().and_then(|game| game.repetition()) {
            Some(Repetition::PerpetualCheck { loser }) => win(!loser, WinReason::PerpetualCheck),
            _ => win(mover, WinReason::PerpetualCheck),
        },
        "sennichite" => Ending::Draw(DrawReason::Repetition),
        "max_moves" => Ending::Draw(DrawReason::MoveLimit),
        _ => return,
    };
    transcript.ending = Some(ending);
}

/// A win for which there is no reason on the board, as after a lost connection, is adjudicated.
fn award(winner: Color, transcript: &mut Transcript) {
    let by = match transcript.ending {
        Some(Ending::Win { winner: stated, by }) if stated == winner => by,
        Some(Ending::Win { by: by @ (WinReason::Foul | WinReason::PerpetualCheck), .. }) => by,
        _ => WinReason::Adjudication,
    };
    transcript.ending = Some(Ending::Win { winner, by });
}
