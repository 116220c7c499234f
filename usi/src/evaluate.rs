//! Static evaluations, streamed.
//!
//! A reply does not say which position it is for, and `isready` is too slow to use as a marker.
//! So every block of positions ends with two landmarks, whose values are known and differ. A lost
//! or extra reply shifts them, and a block counts only once both are found in place.

use std::collections::VecDeque;
use std::fmt::Write;

use yonabe_engine::{Position, Score};
use yonabe_stage::Cancel;

use crate::engine::StaticCommand;
use crate::message::{Message, is_complaint};
use crate::process::Deadline;
use crate::{Engine, EngineError, Problem};

/// How many positions [`Engine::evaluate`] confirms at a time.
pub const EVALUATION_BLOCK: usize = 512;

/// Blocks sent ahead of the replies, so that the engine never waits for us.
const BLOCKS_AHEAD: usize = 8;

/// YaneuraOu's name for the command, then the name in its older versions.
const COMMANDS: [&str; 2] = ["e", "eval"];

/// Black has both rooks and both bishops: first to move, and then not.
const LANDMARKS: [&str; 2] = [
    "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b RB 1",
    "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w RB 2",
];

/// From here on YaneuraOu's values are codes and not evaluations.
const SPECIAL_VALUE: u32 = 27_000;

impl Engine {
    /// Finds out whether the engine gives static evaluations, which [`evaluate`](Self::evaluate)
    /// needs: as `eval = N`, from the mover's view, and the same each time.
    ///
    /// Some engines exit on a command that they do not know, which is an error like any other.
    pub fn probe_evaluation(&mut self, cancel: &Cancel) -> Result<bool, EngineError> {
        self.converse(|engine| {
            for word in COMMANDS {
                engine.process.send(landmark_requests(word).repeat(2));
                let mut values = Vec::new();
                engine.synchronize(cancel, |line| {
                    if let (Message::Eval(value), 0..=4) = (Message::parse(line), values.len()) {
                        values.push(value);
                    }
                })?;
                match values[..] {
                    [ahead, behind, c, d]
                        if ahead > 0 && behind < 0 && [ahead, behind] == [c, d] =>
                    {
                        let landmarks = [ahead, behind];
                        engine.static_command = Some(StaticCommand { word, landmarks });
                        return Ok(true);
                    }
                    [] => {}
                    _ => tracing::warn!(
                        "{}: `{word}` is not used, since it gave {values:?} for a won and a lost \
                         position, each asked twice",
                        engine.name()
                    ),
                }
            }
            Ok(false)
        })
    }

    /// Hands `confirmed` the static evaluations of `positions`, in order and a block at a time.
    /// `None` stands for a special value.
    ///
    /// After an error, what was handed over is still sound, and the trouble lies within the next
    /// [`EVALUATION_BLOCK`] positions.
    pub fn evaluate(
        &mut self,
        positions: impl IntoIterator<Item = Position>,
        cancel: &Cancel,
        mut confirmed: impl FnMut(&[Option<Score>]),
    ) -> Result<(), EngineError> {
        let mut positions = positions.into_iter().fuse();
        self.converse(|engine| {
            let unknown = || Problem::Protocol("is not known to give static evaluations".into());
            let command = engine.static_command.ok_or_else(unknown)?;
            let mut lengths = VecDeque::new();
            loop {
                while lengths.len() < BLOCKS_AHEAD
                    && let Some(length) = engine.send_block(command, &mut positions)
                {
                    lengths.push_back(length);
                }
                engine.process.gather(lengths.len() > 1);
                let Some(length) = lengths.pop_front() else { return Ok(()) };
                confirmed(&engine.receive_block(command, length, cancel)?);
            }
        })
    }

    /// Asks about the next block, if any positions are left, and says how many it holds.
    fn send_block(
        &self,
        command: StaticCommand,
        positions: impl Iterator<Item = Position>,
    ) -> Option<usize> {
        let (mut text, mut length) = (String::with_capacity(128 * EVALUATION_BLOCK), 0);
        for position in positions.take(EVALUATION_BLOCK) {
            request(&mut text, position, command.word);
            length += 1;
        }
        (length > 0).then(|| {
            self.process.send(text + &landmark_requests(command.word));
            length
        })
    }

    fn receive_block(
        &mut self,
        command: StaticCommand,
        length: usize,
        cancel: &Cancel,
    ) -> Result<Vec<Option<Score>>, Problem> {
        let deadline = Deadline::new("eval =", self.patience);
        let mut scores = Vec::with_capacity(length);
        for _ in 0..length {
            let value = self.next_value(&deadline, cancel)?;
            scores.push((value.unsigned_abs() < SPECIAL_VALUE).then(|| Score::eval(value)));
        }
        for known in command.landmarks {
            let value = self.next_value(&deadline, cancel)?;
            if value != known {
                return Err(Problem::Protocol(format!(
                    "lost step: it gave {value} for a position that it had evaluated as {known}"
                )));
            }
        }
        Ok(scores)
    }

    fn next_value(&mut self, deadline: &Deadline, cancel: &Cancel) -> Result<i32, Problem> {
        loop {
            let line = self.process.line(deadline, cancel)?;
            if let Message::Eval(value) = Message::parse(&line) {
                return Ok(value);
            }
            // An engine that refuses a position goes on to evaluate the one that it had before.
            if is_complaint(&line) {
                return Err(Problem::Protocol(format!("refused a position: {line:?}")));
            }
        }
    }
}

/// Positions go without their history, which would bring in repetition scores.
fn request(text: &mut String, sfen: impl std::fmt::Display, word: &str) {
    writeln!(text, "position sfen {sfen}\n{word}").expect("a String takes any write");
}

fn landmark_requests(word: &str) -> String {
    let mut text = String::new();
    LANDMARKS.iter().for_each(|sfen| request(&mut text, sfen, word));
    text
}
