//! Search limits, and how each family of engines must be told them.

use std::time::Duration;

use yonabe_engine::{Color, Game, Nodes};

use crate::EngineOption;
use crate::declared::Declared;

/// The range of GPS Shogi's `LimitDepth`.
const GPS_DEPTHS: (u8, u8) = (4, 10);

/// The playouts that stand in for depth 1: one batch of a GPU. Each further ply doubles them.
const PLAYOUTS_AT_DEPTH_1: u64 = 128;

/// How long an engine may search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Go {
    /// Until `depth` is finished or `nodes` are spent, whichever comes first.
    Effort {
        /// The last iteration, if there is a limit.
        depth: Option<u8>,
        /// The node cap, if there is one.
        nodes: Option<Nodes>,
    },
    /// For this long.
    MoveTime(Duration),
    /// As it sees fit, under a game clock.
    Clocks {
        /// Black's remaining time.
        black: Duration,
        /// White's remaining time.
        white: Duration,
        /// Added to a player's time with each move.
        increment: Duration,
        /// Allowed for each move once the remaining time is spent.
        byoyomi: Duration,
    },
}

/// The ways in which engines differ that no option of theirs can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Common,
    /// Some versions read `btime` as White's time, so both clocks are given as the mover's.
    FairyStockfish,
    /// Aborts on `depth`, `nodes`, `movetime` and `binc`, and takes its depth as an option.
    /// Hangs on `startpos moves` once it has seen an SFEN.
    GpsShogi,
    /// dlshogi and FukauraOu, which ignore `depth`.
    DeepLearning,
}

impl Dialect {
    pub fn of(engine_name: &str, declared: &[Declared]) -> Self {
        match engine_name {
            // Both can be renamed by their users.
            _ if declared.iter().any(|option| option.name == "UCT_NodeLimit") => Self::DeepLearning,
            name if name.starts_with("Fairy-Stockfish") => Self::FairyStockfish,
            name if name.starts_with("gpsshogi") => Self::GpsShogi,
            _ => Self::Common,
        }
    }

    pub fn position(self, game: &Game) -> String {
        if self != Self::GpsShogi || game.moves().is_empty() {
            return format!("position {game}");
        }
        let moves: String = game.moves().iter().map(|mv| format!(" {mv}")).collect();
        format!("position sfen {} moves{moves}", game.start())
    }
}

impl Go {
    /// A search to `depth`, however many nodes that takes.
    pub const fn depth(depth: u8) -> Self {
        Self::Effort { depth: Some(depth), nodes: None }
    }

    /// A search of `nodes`, however deep that goes.
    pub const fn nodes(nodes: Nodes) -> Self {
        Self::Effort { depth: None, nodes: Some(nodes) }
    }

    /// What a deep-learning engine is told in place of `depth`.
    pub fn playouts(depth: u8, cap: Option<Nodes>) -> Nodes {
        let doublings = u32::from(depth.saturating_sub(1));
        let playouts = PLAYOUTS_AT_DEPTH_1.saturating_mul(2_u64.saturating_pow(doublings));
        // Both engines keep the limit in 32 bits.
        Nodes(playouts.min(cap.map_or(u64::MAX, |cap| cap.0)).min(i32::MAX as u64))
    }

    pub(crate) fn command(&self, dialect: Dialect, mover: Color) -> String {
        let gps = dialect == Dialect::GpsShogi;
        match *self {
            Self::Effort { depth: Some(depth), nodes } if dialect == Dialect::DeepLearning => {
                format!("go nodes {}", Self::playouts(depth, nodes).0)
            }
            Self::Effort { depth, nodes } if gps || (depth, nodes) == (None, None) => {
                "go infinite".into()
            }
            Self::Effort { depth, nodes } => {
                let depth = depth.map(|depth| format!(" depth {depth}")).unwrap_or_default();
                let nodes = nodes.map(|nodes| format!(" nodes {}", nodes.0)).unwrap_or_default();
                format!("go{depth}{nodes}")
            }
            // Zero would mean no limit.
            Self::MoveTime(time) => {
                let keyword = if gps { "btime 0 wtime 0 byoyomi" } else { "movetime" };
                format!("go {keyword} {}", time.as_millis().max(1))
            }
            Self::Clocks { black, white, increment, byoyomi } => {
                let (black, white) = match (dialect, mover) {
                    (Dialect::FairyStockfish, Color::Black) => (black, black),
                    (Dialect::FairyStockfish, Color::White) => (white, white),
                    _ => (black, white),
                };
                let [black, white, increment, byoyomi] =
                    [black, white, increment, byoyomi].map(|time| time.as_millis());
                let extra = match (if gps { 0 } else { increment }, byoyomi) {
                    (0, _) => format!("byoyomi {byoyomi}"),
                    (_, 0) => format!("binc {increment} winc {increment}"),
                    _ => format!("binc {increment} winc {increment} byoyomi {byoyomi}"),
                };
                format!("go btime {black} wtime {white} {extra}")
            }
        }
    }

    /// The `setoption` that stands in for a depth, for an engine whose `go` cannot carry one.
    pub(crate) fn depth_option(&self, dialect: Dialect) -> Option<EngineOption> {
        let (shallowest, deepest) = GPS_DEPTHS;
        let depth = match *self {
            Self::Effort { depth: Some(depth), .. } => depth.clamp(shallowest, deepest),
            _ => deepest,
        };
        (dialect == Dialect::GpsShogi)
            .then(|| EngineOption { name: "LimitDepth".into(), value: depth.to_string() })
    }

    /// The node cap, if the engine cannot be told it and must be stopped there.
    pub(crate) fn untold_nodes(&self, dialect: Dialect) -> Option<Nodes> {
        match (*self, dialect) {
            (Self::Effort { nodes, .. }, Dialect::GpsShogi) => nodes,
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_dialect_gets_limits_that_it_understands() {
        let [black, white, increment, byoyomi] = [900, 800, 10, 0].map(Duration::from_millis);
        let clocks = Go::Clocks { black, white, increment, byoyomi };
        let effort = Go::Effort { depth: Some(3), nodes: Some(Nodes(500)) };
        for (go, dialect, command) in [
            (effort, Dialect::Common, "go depth 3 nodes 500"),
            (effort, Dialect::GpsShogi, "go infinite"),
            (effort, Dialect::DeepLearning, "go nodes 500"),
            (Go::depth(1), Dialect::DeepLearning, "go nodes 128"),
            (Go::depth(64), Dialect::DeepLearning, "go nodes 2147483647"),
            (Go::MoveTime(black), Dialect::Common, "go movetime 900"),
            (Go::MoveTime(black), Dialect::GpsShogi, "go btime 0 wtime 0 byoyomi 900"),
            (clocks, Dialect::Common, "go btime 900 wtime 800 binc 10 winc 10"),
            (clocks, Dialect::FairyStockfish, "go btime 800 wtime 800 binc 10 winc 10"),
            (clocks, Dialect::GpsShogi, "go btime 900 wtime 800 byoyomi 0"),
        ] {
            assert_eq!(go.command(dialect, Color::White), command);
        }
    }
}
