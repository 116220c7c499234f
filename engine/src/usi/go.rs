//! The arguments of `go` and `ponderhit`.
//!
//! A GUI waits for an answer to every `go`, so a word that makes no sense only gets a warning.

use std::iter::Peekable;
use std::str::SplitWhitespace;
use std::time::Duration;

use crate::{Clock, Color, Limits, Nodes, TimeLimit};

/// The time for a search whose limit could not be read.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Task {
    #[default]
    Search,
    Mate,
    Perft(u8),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Go {
    pub(super) task: Task,
    pub(super) ponder: bool,
    infinite: bool,
    limits: Limits,
    clocks: Option<Clocks>,
}

/// In milliseconds, and by colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Clocks {
    remaining: [i64; 2],
    increment: [i64; 2],
    byoyomi: i64,
}

type Words<'a> = Peekable<SplitWhitespace<'a>>;

impl Go {
    /// Adds what `text` says, and gives a warning for each word that was left out.
    pub(super) fn read(&mut self, text: &str) -> Vec<String> {
        let (mut words, mut warnings) = (text.split_whitespace().peekable(), Vec::new());
        while let Some(word) = words.next() {
            warnings.extend(self.read_word(word, &mut words).err());
        }
        if !warnings.is_empty() && self.is_infinite() && !self.infinite && !self.ponder {
            self.limits.time = Some(TimeLimit::Move(DEFAULT_TIME));
            warnings.push("go has no limit left, so it gets one second".into());
        }
        warnings
    }

    fn read_word(&mut self, word: &str, words: &mut Words) -> Result<(), String> {
        let value = words.peek().and_then(|it| it.parse::<f64>().ok()).filter(|it| it.is_finite());
        // The bound keeps every sum of times in range.
        let value = value.inspect(|_| _ = words.next()).map(|it| it.clamp(-1e12, 1e12) as i64);
        let number = || value.ok_or_else(|| format!("go {word} needs a number"));
        let count =
            || u64::try_from(number()?).map_err(|_| format!("go {word} needs a number from 0 up"));
        let side = usize::from(word.starts_with('w'));
        match word {
            "perft" => self.task = Task::Perft(count()?.min(255) as u8),
            "mate" => {
                self.task = Task::Mate;
                self.limits.time = value.map(|time| TimeLimit::Move(milliseconds(time)));
            }
            "ponder" => self.ponder = true,
            "infinite" => self.infinite = true,
            "depth" => self.limits.depth = Some(count()?.min(255) as u8),
            "nodes" => self.limits.nodes = Some(Nodes(count()?)),
            // YaneuraOu's `rtime` is a time with some chance added.
            "movetime" | "rtime" => {
                self.limits.time = Some(TimeLimit::Move(milliseconds(number()?)));
            }
            "btime" | "wtime" => self.clocks.get_or_insert_default().remaining[side] = number()?,
            "binc" | "winc" => self.clocks.get_or_insert_default().increment[side] = number()?,
            "byoyomi" => self.clocks.get_or_insert_default().byoyomi = number()?,
            // Time that is made to last the game also lasts until the next control.
            "movestogo" => _ = count()?,
            "searchmoves" => {
                while let Some(mv) = words.peek().and_then(|word| word.parse().ok()) {
                    self.limits.only_moves.push(mv);
                    words.next();
                }
            }
            _ => return Err(format!("go does not take {word:.40}")),
        }
        Ok(())
    }

    pub(super) fn limits(&self, mover: Color, overhead: Duration) -> Limits {
        let clock = self.clocks.map(|Clocks { remaining, increment, byoyomi }| {
            let (remaining, increment) = (remaining[mover.index()], increment[mover.index()]);
            // ShogiHome sends its clock less the increment, which can be below zero.
            let [remaining, increment, byoyomi] =
                [remaining, increment + remaining.min(0), byoyomi].map(milliseconds);
            TimeLimit::Clock(Clock { remaining, increment, byoyomi, overhead })
        });
        let time = self.limits.time.or(clock).filter(|_| !self.infinite);
        Limits { time, ..self.limits.clone() }
    }

    /// The time that `go mate` has.
    pub(super) fn mate_time(&self) -> Option<Duration> {
        match self.limits.time {
            Some(TimeLimit::Move(time)) => Some(time),
            _ => None,
        }
    }

    /// Whether the answer has to wait for `stop`.
    pub(super) fn is_infinite(&self) -> bool {
        let Limits { depth, nodes, time, .. } = self.limits;
        self.infinite || (depth, nodes, time, self.clocks) == (None, None, None, None)
    }
}

fn milliseconds(count: i64) -> Duration {
    Duration::from_millis(count.max(0).unsigned_abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(text: &str) -> (Option<TimeLimit>, usize) {
        let mut go = Go::default();
        let warnings = go.read(text).len();
        (go.limits(Color::Black, Duration::ZERO).time, warnings)
    }

    #[test]
    fn odd_words_leave_the_other_limits_standing() {
        let second = Some(TimeLimit::Move(Duration::from_secs(1)));
        assert_eq!(time("movetime 1000.0"), (second, 0));
        assert_eq!(time("movestogo 40 rtime 1e3"), (second, 0));
        assert_eq!(time("flavour 3 movetime 1000"), (second, 1));
        assert_eq!(time("depth movetime 1000"), (second, 1));
        assert_eq!(time("nodes -1"), (second, 2));
        assert_eq!(time("infinite flavour"), (None, 1));
    }

    #[test]
    fn main_time_below_zero_comes_out_of_the_increment() {
        let clock = Clock { increment: Duration::from_secs(4), ..Clock::default() };
        assert_eq!(time("btime -6000 wtime 0 binc 10000 winc 0").0, Some(TimeLimit::Clock(clock)));
    }
}
