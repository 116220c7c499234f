//! One search, from `go` to `bestmove`.

use std::time::{Duration, Instant};

use yonabe_engine::{Choice, Game, Nodes, Position, Score};
use yonabe_stage::Cancel;

use crate::message::{Info, Message};
use crate::process::Deadline;
use crate::{Bound, Engine, EngineError, Estimate, Go, Problem};

/// How long an engine has to obey `stop`, unless its patience is shorter.
const STOP_GRACE: Duration = Duration::from_secs(2);

/// One iteration is taken to last at most this many times as long as all before it.
const ITERATION_GROWTH: u32 = 10;

/// What an engine made of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Its `bestmove`. A move is legal; whether a declaration holds is for the caller to judge.
    pub choice: Choice,
    /// Its last score, which may be a bound. There is none if that was for another move.
    pub last: Option<Estimate>,
    /// Its last score that was not a bound.
    pub exact: Option<Estimate>,
    /// The depth of its last score; zero if it gave none.
    pub depth: u8,
    /// The most nodes that it reported; zero if it reported none.
    pub nodes: Nodes,
    /// From `go` to `bestmove`, by our clock.
    pub elapsed: Duration,
    /// It ran past the deadline, and answered only when told to stop.
    pub overran: bool,
}

impl Answer {
    /// The last exact score on yonabe's scale, if there is one and it is not a special value.
    pub fn score(&self) -> Option<Score> {
        self.exact.as_ref()?.value.score()
    }
}

impl Engine {
    /// Brings a search's deadline forward once it has stalled: when it has reported no greater depth
    /// or node count for `silence`, or for ten times as long as it took to get there if that is more.
    pub fn limit_silence(&mut self, silence: Duration) {
        self.silence = Some(silence);
    }

    /// Searches the last position of `game`.
    ///
    /// After `deadline` the engine is told to stop. If it then answers within two seconds the
    /// answer is marked as [`overran`](Answer::overran); otherwise that is a time-out.
    pub fn search(
        &mut self,
        game: &Game,
        go: &Go,
        deadline: Duration,
        cancel: &Cancel,
    ) -> Result<Answer, EngineError> {
        self.converse(|engine| {
            if engine.unsettled {
                engine.synchronize(cancel, |_| {})?;
            }
            engine.process.discard_output()?;
            if let Some(depth) = go.depth_option(engine.dialect)
                && engine.options().iter().all(|users| users.name != depth.name)
            {
                engine.process.send(depth.command());
            }
            let command = go.command(engine.dialect, game.position().side_to_move());
            engine.process.send(format!("{}\n{command}\n", engine.dialect.position(game)));
            let answer = engine.await_answer(game.position(), go, deadline, cancel)?;
            engine.unsettled = answer.last.is_none();
            Ok(answer)
        })
    }

    fn await_answer(
        &mut self,
        position: &Position,
        go: &Go,
        limit: Duration,
        cancel: &Cancel,
    ) -> Result<Answer, Problem> {
        let start = Instant::now();
        let silence = self.silence;
        // When the answer is due, counted from `go`, if the search last advanced at this time.
        let due = |advanced: Duration| {
            let stalled = silence.map(|it| advanced + it.max(ITERATION_GROWTH * advanced));
            stalled.map_or(limit, |stalled| stalled.min(limit))
        };
        let mut deadline = Deadline::new("bestmove", due(Duration::ZERO));
        let mut thinking = Thinking::new(position);
        let mut node_cap = go.untold_nodes(self.dialect);
        let mut overran = false;
        loop {
            let line = match self.process.line(&deadline, cancel) {
                Err(Problem::Timeout { .. }) if !overran => {
                    overran = true;
                    self.process.send("stop\n");
                    deadline.move_to(start.elapsed() + STOP_GRACE.min(self.patience));
                    continue;
                }
                line => line?,
            };
            match Message::parse(&line) {
                Message::BestMove(word) => return thinking.answer(word, start.elapsed(), overran),
                Message::Info(info) => {
                    let before = (thinking.deepest, thinking.nodes);
                    thinking.hear(info);
                    if !overran && before != (thinking.deepest, thinking.nodes) {
                        deadline.move_to(due(start.elapsed()));
                    }
                }
                _ => continue,
            }
            // Stopped before its first score, GPS Shogi resigns.
            if thinking.exact.is_some() && node_cap.take_if(|cap| thinking.nodes >= *cap).is_some()
            {
                self.process.send("stop\n");
            }
        }
    }
}

/// What the `info` lines have said so far.
struct Thinking<'a> {
    position: &'a Position,
    last: Option<Estimate>,
    exact: Option<Estimate>,
    scored_depth: u8,
    deepest: u8,
    nodes: Nodes,
}

impl<'a> Thinking<'a> {
    fn new(position: &'a Position) -> Self {
        Self { position, last: None, exact: None, scored_depth: 0, deepest: 0, nodes: Nodes(0) }
    }

    fn hear(&mut self, info: Info) {
        // A line whose move cannot be played here is about some other position.
        let best = info.estimate.as_ref().and_then(|estimate| estimate.line.first());
        if best.is_some_and(|&mv| !self.position.is_legal(mv)) {
            return;
        }
        self.deepest = self.deepest.max(info.depth.unwrap_or(0));
        self.nodes.0 = self.nodes.0.max(info.nodes.map_or(0, |nodes| nodes.0));
        if let Some(estimate) = info.estimate {
            self.scored_depth = info.depth.unwrap_or(self.deepest);
            if estimate.bound == Bound::Exact {
                self.exact = Some(estimate.clone());
            }
            self.last = Some(estimate);
        }
    }

    fn answer(self, word: &str, elapsed: Duration, overran: bool) -> Result<Answer, Problem> {
        let Self { position, last, exact, scored_depth: depth, nodes, .. } = self;
        let playable =
            |choice: &Choice| !matches!(*choice, Choice::Move(mv) if !position.is_legal(mv));
        let choice = word.parse().ok().filter(playable).ok_or_else(|| Problem::IllegalMove {
            choice: word.chars().take(20).collect(),
            sfen: position.to_string(),
        })?;
        // An engine may change its mind after its last line, and then that score is not its opinion.
        let scored = last.as_ref().and_then(|last| last.line.first());
        let is_stale = matches!((choice, scored), (Choice::Move(best), Some(&mv)) if mv != best);
        let (last, exact) = if is_stale { (None, None) } else { (last, exact) };
        Ok(Answer { choice, last, exact, depth, nodes, elapsed, overran })
    }
}
