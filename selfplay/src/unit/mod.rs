//! A unit of self-play: from a description to one shard of games and unlabelled positions.

mod explorer;
mod focus;
mod random_move;
mod sampler;
mod scatter;
mod settings;
mod siblings;
mod starts;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use yonabe_engine::{Evaluator, Game, GameError, Nodes, PositionError};
use yonabe_records::{EvaluatorId, GameRecord, Provenance, Shard};
use yonabe_stage::{Cancel, Cancelled, InvalidSetting, Progress, Seed};

use self::explorer::Explorer;
pub use self::focus::Focus;
use self::focus::{Emphasis, Lines};
use self::sampler::Sampler;
pub use self::settings::Settings;
pub use self::siblings::DECIDED_LEAD;
pub use self::starts::Starts;
use crate::{Adjudication, Control, OpeningError, OpeningUse, Openings, Rules, play};

/// Everything, besides the evaluator, that decides what a unit of self-play makes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unit {
    /// How games are played and positions picked.
    pub settings: Settings,
    /// How many games to play.
    pub games: u32,
    /// Where some of them start.
    pub starts: Starts,
    /// The lines that others start from.
    #[serde(default)]
    pub focus: Focus,
    /// The source of all chance in the unit. Give each unit its own.
    pub seed: Seed,
}

impl Unit {
    /// A unit whose games all start from made openings.
    pub fn new(settings: Settings, games: u32, seed: Seed) -> Self {
        Self { settings, games, starts: Starts::default(), focus: Focus::default(), seed }
    }
}

/// Why a unit made no shard.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnitError {
    /// The settings cannot work.
    #[error("self-play cannot start: {0}")]
    Settings(InvalidSetting),
    /// The evaluator found no opening to play from.
    #[error("self-play has no opening: {0}")]
    Opening(OpeningError),
    /// One of the [`Starts`] is no position.
    #[error("self-play cannot start from a {0}")]
    Start(#[from] PositionError),
    /// One of the [`Focus`]'s lines cannot be read.
    #[error("self-play cannot start from its line: {0}")]
    Line(#[from] GameError),
    /// The work was called off.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<OpeningError> for UnitError {
    fn from(error: OpeningError) -> Self {
        match error {
            OpeningError::Cancelled(cancelled) => Self::Cancelled(cancelled),
            OpeningError::NoneBalanced => Self::Opening(error),
        }
    }
}

/// Plays the games of `unit` on the calling thread, with `evaluator` (known to the run as
/// `player`) on both sides, and picks positions from them. Progress is counted in games.
///
/// The same unit and evaluator give the same shard, byte for byte.
pub fn play_unit(
    unit: &Unit,
    evaluator: &Evaluator,
    player: EvaluatorId,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Shard, UnitError> {
    let Unit { settings, games, starts, focus, seed } = unit;
    settings.validate().map_err(UnitError::Settings)?;

    let provenance = Provenance { player: Some(player), seed: seed.0, teacher: None };
    let mut shard = Shard { provenance, games: Vec::new(), records: Vec::new() };
    let mut openings =
        Openings::new(evaluator.clone(), OpeningUse::SelfPlay, seed.derive("open", 0));
    let mut players =
        [0, 1].map(|side| Explorer::new(evaluator.clone(), settings, seed.derive("player", side)));
    let mut sampler = Sampler::new(settings, seed.derive("sample", 0));
    let lines = Lines::new(focus, cancel)?;

    for index in 0..*games {
        let given = starts.draw(seed.derive("start", index.into()))?;
        let from_line = match given {
            Some(_) => None,
            None => lines.draw(seed.derive("line", index.into()), cancel)?,
        };
        let emphasis = from_line.as_ref().map(|it| Emphasis::after(it, focus)).unwrap_or_default();
        players.iter_mut().for_each(|player| player.emphasis = emphasis);
        let opening = given.or(from_line).map_or_else(|| openings.make(cancel), Ok)?;
        let rules = rules_for_game(settings, seed.derive("rules", index.into()));
        let game = play_untimed(&opening, &mut players, &rules, cancel)?;
        let visits = players.iter_mut().flat_map(|player| player.visits.drain()).collect();
        sampler.sample(
            &game,
            (&visits, emphasis),
            index,
            shard.is_holdout(index),
            &mut shard.records,
        );
        shard.games.push(game);
        progress.advance(1);
    }
    Ok(shard)
}

fn rules_for_game(settings: &Settings, seed: Seed) -> Rules {
    let played_out = seed.rng().f64() < settings.played_out_share;
    Rules {
        max_plies: settings.max_plies,
        adjudication: (!played_out).then(Adjudication::default),
        ..Rules::new(Control::Nodes(Nodes(settings.nodes)))
    }
}

/// Plays a game and forgets how long its moves took, which alone would differ from run to run.
fn play_untimed(
    opening: &Game,
    [black, white]: &mut [Explorer; 2],
    rules: &Rules,
    cancel: &Cancel,
) -> Result<GameRecord, Cancelled> {
    let mut game = play(opening, [black, white], rules, cancel)?;
    for played in &mut game.moves {
        played.time = Duration::ZERO;
    }
    Ok(game)
}
