//! Players that do as they are told.

use std::path::{Path, PathBuf};

use yonabe_engine::{Color, Game, Nodes};
use yonabe_records::{Ending, FaultKind, GameRecord, Source, WinReason};
use yonabe_selfplay::{Control, Decision, Player, PlayerError, Rules, Turn, play};
use yonabe_stage::Cancel;

pub const RULES: Rules = Rules::new(Control::Nodes(Nodes(100)));

/// A player whose decisions come from a closure.
pub struct Puppet<F>(pub F);

impl<F: FnMut(&Game, &Turn) -> Result<Decision, PlayerError>> Player for Puppet<F> {
    fn new_game(&mut self, _: &Cancel) -> Result<(), PlayerError> {
        Ok(())
    }

    fn choose(&mut self, game: &Game, turn: &Turn, _: &Cancel) -> Result<Decision, PlayerError> {
        self.0(game, turn)
    }
}

/// Referees a game in which `decide` speaks for both sides.
pub fn play_by(
    start: &str,
    rules: &Rules,
    decide: impl Fn(&Game, &Turn) -> Result<Decision, PlayerError>,
) -> GameRecord {
    let opening = start.parse().unwrap();
    play(&opening, [&mut Puppet(&decide), &mut Puppet(&decide)], rules, &Cancel::default()).unwrap()
}

/// The word of `script` that is next in `game`, as a searched decision. Past the end it resigns.
pub fn next_in(script: &str, game: &Game) -> Decision {
    let word = script.split_whitespace().nth(game.moves().len()).unwrap_or("resign");
    let decision = Decision::bare(word.parse().unwrap(), Source::Search);
    Decision { depth: 1, nodes: Nodes(30), ..decision }
}

/// The ending of a game from `start` in which the players say the words of `script`.
pub fn ending_of(start: &str, script: &str) -> Ending {
    play_by(start, &RULES, |game, _| Ok(next_in(script, game))).ending
}

pub fn win(winner: Color, by: WinReason) -> Ending {
    Ending::Win { winner, by }
}

/// Whether a scripted game outlived its script.
pub fn went_on(ending: &Ending) -> bool {
    matches!(ending, Ending::Win { by: WinReason::Resignation, .. })
}

pub fn fault(ending: &Ending) -> Option<(Color, FaultKind)> {
    match ending {
        Ending::Fault(fault) => Some((fault.side, fault.kind)),
        _ => None,
    }
}

pub fn shared(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(file)
}
