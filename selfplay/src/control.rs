//! How much a player may think.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use yonabe_engine::{Clock, Limits, Nodes, TimeLimit};

/// More than any machine searches, so that the node cap of a timed search never binds before a
/// working clock does.
const MAX_NODES_PER_MILLISECOND: u128 = 100_000;

/// One side's allowance for thinking.
///
/// Its text, which is also how it is serialised, follows USI's `go`, with times in milliseconds:
///
/// ```
/// use yonabe_selfplay::Control;
/// for text in ["nodes 400", "depth 6 nodes 90000", "movetime 100", "time 60000 byoyomi 1000"] {
///     assert_eq!(text.parse::<Control>().unwrap().to_string(), text);
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Control {
    /// This many nodes a move.
    Nodes(Nodes),
    /// A fixed depth.
    Depth {
        /// The depth, in plies.
        depth: u8,
        /// Ends the rare search that would take an hour to reach `depth`.
        node_cap: Nodes,
    },
    /// This long a move.
    MoveTime(Duration),
    /// A game clock. With neither increment nor byoyomi it is sudden death.
    Clock {
        /// Main time. In a [`Turn`](crate::Turn), what is left of it.
        time: Duration,
        /// Added for each move, and available for that move.
        increment: Duration,
        /// Available for each move once main time is spent, and never saved up.
        byoyomi: Duration,
    },
}

/// Text that is not a usable [`Control`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a time control; write `nodes N`, `depth N`, `depth N nodes N`, `movetime MS`, \
     `time MS`, `time MS inc MS` or `time MS byoyomi MS`, with an allowance above zero"
)]
pub struct ControlError(String);

impl Control {
    /// A fixed depth with the default cap of 20 million nodes.
    pub const fn depth(depth: u8) -> Self {
        Self::Depth { depth, node_cap: Nodes(20_000_000) }
    }

    /// The most nodes that the next search may take. Every control has a cap.
    pub fn node_cap(self) -> Nodes {
        match self {
            Self::Nodes(node_cap) | Self::Depth { node_cap, .. } => node_cap,
            Self::MoveTime(_) | Self::Clock { .. } => {
                let milliseconds = self.time_allowed().unwrap_or_default().as_millis() + 1;
                Nodes((milliseconds * MAX_NODES_PER_MILLISECOND).try_into().unwrap_or(u64::MAX))
            }
        }
    }

    /// The longest that the next move may take, if this control counts time.
    pub fn time_allowed(self) -> Option<Duration> {
        match self {
            Self::Nodes(_) | Self::Depth { .. } => None,
            Self::MoveTime(time) => Some(time),
            Self::Clock { time, increment, byoyomi } => Some(time + increment + byoyomi),
        }
    }

    /// The control for the move after one that took `spent`.
    pub(crate) fn after(mut self, spent: Duration) -> Self {
        if let Self::Clock { time, increment, .. } = &mut self {
            *time = (*time + *increment).saturating_sub(spent);
        }
        self
    }

    /// The limits that hold our own search to this control.
    pub(crate) fn limits(self) -> Limits {
        let mut limits = Limits::nodes(self.node_cap());
        match self {
            Self::Nodes(_) => {}
            Self::Depth { depth, .. } => limits.depth = Some(depth),
            Self::MoveTime(time) => limits.time = Some(TimeLimit::Move(time)),
            Self::Clock { time, increment, byoyomi } => {
                // The search runs in the referee's own thread, so no time is lost in transit.
                let clock = Clock { remaining: time, increment, byoyomi, overhead: Duration::ZERO };
                limits.time = Some(TimeLimit::Clock(clock));
            }
        }
        limits
    }

    /// Whether a player could think at all.
    pub(crate) fn allows_a_search(self) -> bool {
        match self {
            Self::Nodes(nodes) => nodes.0 > 0,
            Self::Depth { depth, node_cap } => depth > 0 && node_cap.0 > 0,
            Self::MoveTime(_) | Self::Clock { .. } => self.time_allowed() > Some(Duration::ZERO),
        }
    }

    fn from_words(words: &[&str]) -> Option<Self> {
        let nodes = |word: &str| word.parse().ok().map(Nodes);
        let millis = |word: &str| word.parse().ok().map(Duration::from_millis);
        let clock = |time, increment, byoyomi| {
            let (time, increment, byoyomi) = (millis(time)?, millis(increment)?, millis(byoyomi)?);
            Some(Self::Clock { time, increment, byoyomi })
        };
        match *words {
            ["nodes", count] => nodes(count).map(Self::Nodes),
            ["depth", depth] => depth.parse().ok().map(Self::depth),
            ["depth", depth, "nodes", cap] => {
                Some(Self::Depth { depth: depth.parse().ok()?, node_cap: nodes(cap)? })
            }
            ["movetime", time] => millis(time).map(Self::MoveTime),
            ["time", time] => clock(time, "0", "0"),
            ["time", time, "inc", increment] => clock(time, increment, "0"),
            ["time", time, "byoyomi", byoyomi] => clock(time, "0", byoyomi),
            ["time", time, "inc", increment, "byoyomi", byoyomi] => clock(time, increment, byoyomi),
            _ => None,
        }
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Nodes(nodes) => write!(f, "nodes {}", nodes.0),
            Self::Depth { depth, node_cap } => write!(f, "depth {depth} nodes {}", node_cap.0),
            Self::MoveTime(time) => write!(f, "movetime {}", time.as_millis()),
            Self::Clock { time, increment, byoyomi } => {
                write!(f, "time {}", time.as_millis())?;
                [("inc", increment), ("byoyomi", byoyomi)]
                    .iter()
                    .filter(|(_, extra)| !extra.is_zero())
                    .try_for_each(|(name, extra)| write!(f, " {name} {}", extra.as_millis()))
            }
        }
    }
}

impl FromStr for Control {
    type Err = ControlError;

    fn from_str(text: &str) -> Result<Self, ControlError> {
        Self::from_words(&text.split_whitespace().collect::<Vec<_>>())
            .filter(|control| control.allows_a_search())
            .ok_or_else(|| ControlError(text.to_owned()))
    }
}

impl TryFrom<String> for Control {
    type Error = ControlError;

    fn try_from(text: String) -> Result<Self, ControlError> {
        text.parse()
    }
}

impl From<Control> for String {
    fn from(control: Control) -> Self {
        control.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(control: &str, spent: u64) -> String {
        control.parse::<Control>().unwrap().after(Duration::from_millis(spent)).to_string()
    }

    #[test]
    fn an_increment_is_saved_up_and_byoyomi_is_not() {
        assert_eq!(after("time 1000", 300), "time 700");
        assert_eq!(after("time 1000 inc 500", 300), "time 1200 inc 500");
        assert_eq!(after("time 100 inc 500", 550), "time 50 inc 500");
        assert_eq!(after("time 1000 byoyomi 500", 300), "time 700 byoyomi 500");
        assert_eq!(after("time 100 byoyomi 500", 300), "time 0 byoyomi 500");
        assert_eq!(after("movetime 100", 30), "movetime 100");
    }

    #[test]
    fn every_search_has_a_node_cap() {
        for text in ["nodes 5", "depth 9", "movetime 1", "time 18446744073709551615 inc 1"] {
            let limits = text.parse::<Control>().unwrap().limits();
            assert!(limits.nodes.is_some_and(|cap| cap.0 > 0), "{text}");
        }
    }
}
