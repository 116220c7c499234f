//! Parsing what the GUI says.

use std::iter::Peekable;
use std::str::{FromStr, SplitWhitespace};
use std::time::Duration;

use crate::{Clock, Color, Limits, TimeLimit};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Command<'a> {
    Nothing,
    Usi,
    IsReady,
    SetOption { name: &'a str, value: &'a str },
    NewGame,
    Position(&'a str),
    Go(Box<Go>),
    Mate(Option<Duration>),
    Perft(u8),
    Stop,
    PonderHit,
    Evaluate,
    Quit,
}

/// The arguments of an ordinary `go`.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Go {
    pub(super) ponder: bool,
    infinite: bool,
    limits: Limits,
    /// By colour, if any clock was given.
    clocks: Option<[Clock; 2]>,
}

impl Go {
    pub(super) fn limits(&self, mover: Color, overhead: Duration) -> Limits {
        let clock = self.clocks.map(|clocks| Clock { overhead, ..clocks[mover.index()] });
        let time = self.limits.time.or(clock.map(TimeLimit::Clock)).filter(|_| !self.infinite);
        Limits { time, ..self.limits.clone() }
    }

    /// Whether the answer has to wait for `stop`.
    pub(super) fn is_infinite(&self) -> bool {
        let Limits { depth, nodes, time, .. } = self.limits;
        self.infinite || (depth, nodes, time, self.clocks) == (None, None, None, None)
    }
}

impl<'a> Command<'a> {
    pub(super) fn parse(line: &'a str) -> Result<Self, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Ok(match verb {
            "" => Self::Nothing,
            "usi" => Self::Usi,
            "isready" => Self::IsReady,
            "setoption" => {
                let rest = rest.trim_start().strip_prefix("name ");
                let rest = rest.ok_or("expected: setoption name NAME value VALUE")?;
                let (name, value) = rest.split_once(" value").unwrap_or((rest, ""));
                Self::SetOption { name: name.trim(), value: value.trim() }
            }
            "usinewgame" => Self::NewGame,
            "position" => Self::Position(rest),
            "go" => Self::parse_go(Words(rest.split_whitespace().peekable()))?,
            "stop" | "gameover" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "e" | "eval" => Self::Evaluate,
            "quit" => Self::Quit,
            _ => return Err(format!("unknown command {verb:.40}")),
        })
    }

    fn parse_go(mut words: Words) -> Result<Self, String> {
        let mut go = Go::default();
        while let Some(word) = words.0.next() {
            let side = usize::from(word.starts_with('w'));
            match word {
                "perft" => return words.number(word).map(Self::Perft),
                "mate" if matches!(words.0.peek(), None | Some(&"infinite")) => {
                    return Ok(Self::Mate(None));
                }
                "mate" => return Ok(Self::Mate(Some(words.time(word)?))),
                "ponder" => go.ponder = true,
                "infinite" => go.infinite = true,
                "depth" => go.limits.depth = Some(words.number::<u32>(word)?.min(255) as u8),
                "nodes" => go.limits.nodes = Some(words.number(word)?),
                "movetime" => go.limits.time = Some(TimeLimit::Move(words.time(word)?)),
                "btime" | "wtime" => {
                    go.clocks.get_or_insert_default()[side].remaining = words.time(word)?
                }
                "binc" | "winc" => {
                    go.clocks.get_or_insert_default()[side].increment = words.time(word)?
                }
                "byoyomi" => {
                    let byoyomi = words.time(word)?;
                    go.clocks
                        .get_or_insert_default()
                        .iter_mut()
                        .for_each(|clock| clock.byoyomi = byoyomi);
                }
                "searchmoves" => {
                    while let Some(mv) = words.0.peek().and_then(|word| word.parse().ok()) {
                        go.limits.only_moves.push(mv);
                        words.0.next();
                    }
                }
                _ => return Err(format!("go does not take {word:.40}")),
            }
        }
        Ok(Self::Go(Box::new(go)))
    }
}

struct Words<'a>(Peekable<SplitWhitespace<'a>>);

impl Words<'_> {
    fn number<T: FromStr>(&mut self, name: &str) -> Result<T, String> {
        let number = self.0.next().and_then(|word| word.parse().ok());
        number.ok_or_else(|| format!("go {name} needs a whole number in range"))
    }

    /// A GUI may send a clock that has run below zero.
    fn time(&mut self, name: &str) -> Result<Duration, String> {
        Ok(Duration::from_millis(self.number::<i64>(name)?.clamp(0, 1 << 40) as u64))
    }
}
