//! An outside engine in a player's seat.

use std::time::Duration;

use yonabe_engine::{Color, Game};
use yonabe_records::{FaultKind, Source};
use yonabe_selfplay::{Control, Decision, Player, PlayerError, Turn};
use yonabe_stage::{Cancel, Cancelled};
use yonabe_usi::{Engine, EngineError, EngineSpec, Go, Problem};

use super::MatchError;

/// How long an engine may take over anything but a search. A large net loads slowly.
const PATIENCE: Duration = Duration::from_secs(120);

/// A search that is not on a clock is hung once it has had [`PATIENCE`] and this for each node.
const SLOWEST_NODE: Duration = Duration::from_micros(50);

/// It is hung sooner if it reports no progress for this long, on top of the match's time margin.
const SILENCE: Duration = Duration::from_secs(20);

/// The moves of one side over which an engine spreads its main time.
const MOVES_A_GAME: u32 = 80;

pub(super) struct UsiPlayer {
    spec: EngineSpec,
    engine: Engine,
    time_margin: Duration,
    /// The process was ended by an error, and the next game needs another.
    broken: bool,
}

impl UsiPlayer {
    pub fn start(
        spec: &EngineSpec,
        control: Control,
        time_margin: Duration,
        cancel: &Cancel,
    ) -> Result<Self, MatchError> {
        let engine = Engine::start(spec, PATIENCE, cancel)?;
        if let Some(reason) = objection(&engine, control) {
            return Err(MatchError::UnfitControl { engine: engine.name().into(), control, reason });
        }
        Ok(Self { spec: spec.clone(), engine, time_margin, broken: false })
    }

    fn give_up(&mut self, error: EngineError) -> PlayerError {
        self.broken = true;
        let kind = match error.problem {
            Problem::Cancelled => return Cancelled.into(),
            Problem::Timeout { .. } => FaultKind::Timeout,
            Problem::IllegalMove { .. } => FaultKind::IllegalMove,
            _ => FaultKind::Crash,
        };
        PlayerError::Fault { kind, detail: error.to_string() }
    }

    /// Books are off unless the user's options turn one on.
    fn has_book(&self) -> bool {
        self.spec.options.iter().any(|option| {
            option.name().to_lowercase().contains("book")
                && !["false", "no_book", "0"].contains(&option.value())
        })
    }
}

impl Player for UsiPlayer {
    fn new_game(&mut self, cancel: &Cancel) -> Result<(), PlayerError> {
        let ready = if self.broken {
            Engine::start(&self.spec, PATIENCE, cancel)
                .map(|restarted| (self.engine, self.broken) = (restarted, false))
        } else {
            self.engine.new_game(cancel)
        };
        ready.map_err(|error| self.give_up(error))
    }

    fn choose(
        &mut self,
        game: &Game,
        turn: &Turn,
        cancel: &Cancel,
    ) -> Result<Decision, PlayerError> {
        let slowest = SLOWEST_NODE * turn.own.node_cap().0.try_into().unwrap_or(u32::MAX);
        let deadline = turn.deadline.unwrap_or(PATIENCE + self.time_margin + slowest);
        // A depth says nothing of how long a search should take, and its node cap is seldom reached.
        self.engine.limit_silence(match turn.own {
            Control::Depth { .. } => SILENCE + self.time_margin,
            Control::Nodes(_) => SILENCE + self.time_margin + slowest,
            Control::MoveTime(_) | Control::Clock { .. } => deadline,
        });
        let go = go(turn, game.position().side_to_move());
        let answer =
            self.engine.search(game, &go, deadline, cancel).map_err(|e| self.give_up(e))?;
        if answer.overran {
            let detail = format!("no move after {:.1?} under `{}`", answer.elapsed, turn.own);
            return Err(PlayerError::Fault { kind: FaultKind::Timeout, detail });
        }
        let from_book = answer.nodes.0 == 0 && self.has_book();
        Ok(Decision {
            choice: answer.choice,
            source: if from_book { Source::Book } else { Source::Search },
            score: answer.last.and_then(|estimate| estimate.value.score()),
            depth: answer.depth,
            nodes: answer.nodes,
        })
    }
}

/// Why a match under `control` would not show the engine's strength, if it would not.
fn objection(engine: &Engine, control: Control) -> Option<String> {
    match control {
        Control::Clock { time, increment, byoyomi } => {
            let each = time / MOVES_A_GAME + increment + byoyomi;
            let least = engine.shortest_clock_move().filter(|&least| least > each)?;
            Some(format!(
                "on a clock it cannot think for under {least:.0?} a move (MinimumThinkingTime), and \
                 this one leaves it about {each:.0?}; use --movetime, --nodes or a longer clock"
            ))
        }
        Control::Depth { .. } if engine.is_deep_learning() => {
            Some("it counts playouts and ignores a depth; use --nodes or --movetime".into())
        }
        _ => None,
    }
}

fn go(turn: &Turn, mover: Color) -> Go {
    match turn.own {
        Control::Nodes(nodes) => Go::nodes(nodes),
        Control::Depth { depth, node_cap } => {
            Go::Effort { depth: Some(depth), nodes: Some(node_cap) }
        }
        Control::MoveTime(time) => Go::MoveTime(time),
        Control::Clock { time, increment, byoyomi } => {
            let theirs = if let Control::Clock { time, .. } = turn.opponent { time } else { time };
            let (black, white) =
                if mover == Color::Black { (time, theirs) } else { (theirs, time) };
            Go::Clocks { black, white, increment, byoyomi }
        }
    }
}
