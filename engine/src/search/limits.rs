//! What to search, and for how long.

use std::time::Duration;

use crate::{DeclarationRule, Move, Nodes};

/// When a search ends: at the first limit that it reaches, or with none, when it is stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The last iteration.
    pub depth: Option<u8>,
    /// The most nodes. It is exceeded only if the first move has no score yet.
    pub nodes: Option<Nodes>,
    /// No iteration begins after this many nodes, so none is wasted on one that is cut short.
    pub soft_nodes: Option<Nodes>,
    /// The time allowed.
    pub time: Option<TimeLimit>,
    /// If any of these is legal, no other move is searched.
    pub only_moves: Vec<Move>,
    /// How many lines to find besides the best.
    pub extra_lines: usize,
    /// Prune and reduce nothing, so that a mate in N is found at depth N.
    pub exhaustive: bool,
    /// When a side wins by declaring.
    pub declaration: DeclarationRule,
}

impl Limits {
    /// A search of `nodes`.
    pub fn nodes(nodes: Nodes) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// A search to `depth`.
    pub fn depth(depth: u8) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }
}

/// The time for a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeLimit {
    /// Exactly this long, unless the result is certain sooner.
    Move(Duration),
    /// A fitting share of what is on the clock.
    Clock(Clock),
}

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The main time left.
    pub remaining: Duration,
    /// What is added for each move. As in USI, that move may use it.
    pub increment: Duration,
    /// What each move may take once the main time is gone.
    pub byoyomi: Duration,
    /// What is lost between the engine and the clock on each move.
    pub overhead: Duration,
}

/// How a move's time is to be spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TimePlan {
    /// Time that is lost if it is not used.
    pub(super) free: Duration,
    /// What an ordinary move takes on top of that.
    pub(super) usual: Duration,
    /// The search is cut off here.
    pub(super) deadline: Duration,
}

impl TimeLimit {
    pub(super) fn plan(self, ply: u16) -> TimePlan {
        let Clock { remaining, increment, byoyomi, overhead } = match self {
            Self::Move(time) => Clock { byoyomi: time, ..Clock::default() },
            Self::Clock(clock) => clock,
        };
        // Without an increment or byoyomi the time must last, however long the game goes on.
        let fewest_moves = if (increment + byoyomi).is_zero() { 36 } else { 14 };
        let moves_left = (44 - u32::from(ply).min(120) / 4).max(fewest_moves);
        let usual = remaining / moves_left + increment;
        // Some match runners add the increment only after the move. Their main time is then never
        // below the increment, so this suits them too.
        let most = (usual * 4).min(remaining / 3 + increment).min(remaining.max(increment));
        // An overhead that is too large for this clock must not leave no time at all.
        let net = |time: Duration| time.saturating_sub(overhead).max(time / 4);
        let deadline = net(byoyomi + most);
        TimePlan { free: net(byoyomi), usual: net(usual).min(deadline), deadline }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_never_oversteps_the_clock() {
        let mut rng = fastrand::Rng::with_seed(1);
        for ply in 0..2000 {
            let mut time =
                || Duration::from_millis([0, rng.u64(..300), rng.u64(..900_000)][rng.usize(..3)]);
            let clock =
                Clock { remaining: time(), increment: time(), byoyomi: time(), overhead: time() };
            let plan = TimeLimit::Clock(clock).plan(ply);
            assert!(
                plan.deadline <= clock.remaining.max(clock.increment) + clock.byoyomi,
                "{clock:?}"
            );
            assert!(plan.free <= plan.deadline && plan.usual <= plan.deadline, "{clock:?}");
        }
    }

    #[test]
    fn byoyomi_alone_is_used_up() {
        let (byoyomi, overhead) = (Duration::from_secs(10), Duration::from_millis(100));
        let plan = TimeLimit::Clock(Clock { byoyomi, overhead, ..Clock::default() }).plan(50);
        assert_eq!((plan.free, plan.deadline), (byoyomi - overhead, byoyomi - overhead));
    }

    #[test]
    fn an_increment_is_used_when_the_main_time_is_gone() {
        let (increment, overhead) = (Duration::from_secs(10), Duration::from_millis(100));
        let plan = TimeLimit::Clock(Clock { increment, overhead, ..Clock::default() }).plan(50);
        assert_eq!((plan.usual, plan.deadline), (increment - overhead, increment - overhead));
    }

    #[test]
    fn sudden_death_lasts_a_long_game() {
        let overhead = Duration::from_millis(50);
        let mut clock = Clock { remaining: Duration::from_secs(180), overhead, ..Clock::default() };
        for ply in (1..320).step_by(2) {
            clock.remaining -= TimeLimit::Clock(clock).plan(ply).usual + overhead;
        }
        assert!(clock.remaining > Duration::from_secs(1), "{clock:?}");
    }
}
