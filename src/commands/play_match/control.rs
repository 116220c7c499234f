//! The flags that say how long each side may think.

use std::time::Duration;

use anyhow::ensure;
use clap::value_parser;
use yonabe_engine::Nodes;
use yonabe_selfplay::Control;

const CLOCK: [&str; 3] = ["time", "inc", "byoyomi"];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Thinking time")]
pub struct Thinking {
    /// Nodes a move; with --depth, a cap on them [default: the gate's 2000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), conflicts_with_all = CLOCK)]
    nodes: Option<u64>,
    /// Nodes a move for A, whatever B has
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes_a: Option<u64>,
    /// Nodes a move for B, whatever A has
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes_b: Option<u64>,
    /// A fixed depth
    #[arg(long, value_name = "PLIES", value_parser = value_parser!(u8).range(1..), conflicts_with_all = CLOCK)]
    depth: Option<u8>,
    /// Time a move
    #[arg(long, value_name = "MS", conflicts_with_all = CLOCK, conflicts_with_all = ["nodes", "depth"])]
    movetime: Option<u32>,
    /// Main time on each side's clock
    #[arg(long, value_name = "MS")]
    time: Option<u32>,
    /// Time added to the clock for each move
    #[arg(long, value_name = "MS", conflicts_with = "byoyomi")]
    inc: Option<u32>,
    /// Time for each move once the main time is spent
    #[arg(long, value_name = "MS")]
    byoyomi: Option<u32>,
    /// How far a move may overstep its time before that is a fault [default: 1000]
    #[arg(long, value_name = "MS")]
    pub time_margin: Option<u64>,
}

impl Thinking {
    /// A's control and B's.
    pub fn controls(&self) -> anyhow::Result<[Control; 2]> {
        let millis = |ms: Option<u32>| Duration::from_millis(ms.unwrap_or(0).into());
        let clock = [self.time, self.inc, self.byoyomi];
        let shared = match (self.depth, self.nodes.map(Nodes)) {
            (Some(depth), Some(node_cap)) => Control::Depth { depth, node_cap },
            (Some(depth), None) => Control::depth(depth),
            (None, Some(nodes)) => Control::Nodes(nodes),
            _ if self.movetime.is_some() => Control::MoveTime(millis(self.movetime)),
            _ if clock.iter().any(Option::is_some) => {
                let [time, increment, byoyomi] = clock.map(millis);
                Control::Clock { time, increment, byoyomi }
            }
            _ => Control::Nodes(Nodes(yonabe_gate::Settings::default().nodes)),
        };
        ensure!(
            shared.time_allowed() != Some(Duration::ZERO),
            "`{shared}` leaves no time to think"
        );
        Ok([self.nodes_a, self.nodes_b].map(|own| own.map(Nodes).map_or(shared, Control::Nodes)))
    }
}
