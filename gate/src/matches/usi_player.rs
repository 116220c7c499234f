//! An outside engine in a player's seat.

use std::time::Duration;

use yonabe_engine::{Color, Game};
use yonabe_records::{FaultKind, Source};
use yonabe_selfplay::{Control, Decision, Player, PlayerError, Turn};
use yonabe_stage::{Cancel, Cancelled};
use yonabe_usi::{Engine, EngineError, EngineSpec, Go, Problem};

/// How long an engine may take over anything but a search. A large net loads slowly.
const PATIENCE: Duration = Duration::from_secs(120);

/// A search that is not on a clock is hung once it has had [`PATIENCE`] and this for each node.
const SLOWEST_NODE: Duration = Duration::from_micros(50);

pub(super) struct UsiPlayer {
    spec: EngineSpec,
    engine: Engine,
    /// The process was ended by an error, and the next game needs another.
    broken: bool,
}

impl UsiPlayer {
    pub fn start(spec: &EngineSpec, cancel: &Cancel) -> Result<Self, EngineError> {
        let engine = Engine::start(spec, PATIENCE, cancel)?;
        Ok(Self { spec: spec.clone(), engine, broken: false })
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
            Self::start(&self.spec, cancel).map(|restarted| *self = restarted)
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
        let deadline = turn.deadline.unwrap_or_else(|| {
            PATIENCE + SLOWEST_NODE * turn.own.node_cap().0.try_into().unwrap_or(u32::MAX)
        });
        let go = go(turn, game.position().side_to_move());
        let answer =
            self.engine.search(game, &go, deadline, cancel).map_err(|e| self.give_up(e))?;
        if answer.overran {
            let detail = format!("still searching after {deadline:.1?} under `{}`", turn.own);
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
