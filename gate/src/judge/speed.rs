//! How fast evaluators search on this machine.

use std::time::{Duration, Instant};

use yonabe_engine::{Evaluator, Game, Limits, Nodes, Position, Searcher, Stopwatch};
use yonabe_selfplay::{Control, OwnPlayer, Rules, play};
use yonabe_stage::{Cancel, Cancelled};

const NODES: Nodes = Nodes(2_000);
const ROUNDS: usize = 4;

/// In a browser, the ratio of two shapes' speeds is the native one to this power.
const IN_A_BROWSER: f64 = 1.4;
/// The Elo of a doubling of nodes in a long search, as a share of that in the gate's short ones.
const AT_DEPTH: f64 = 0.6;

/// How a difference in speed becomes one in nodes. `docs/benchmarks.md` has the measurements.
#[derive(Clone, Copy)]
pub(super) enum Handicap {
    /// Equal time on this machine.
    Native,
    /// Equal time in a browser.
    Browser,
    /// For short games that stand for a browser's long ones, where speed is worth less.
    BrowserAtDepth,
}

impl Handicap {
    /// The nodes for a shape that is `ratio` times as fast, natively, as one that gets `nodes`.
    pub(super) fn nodes(self, nodes: u64, ratio: f64) -> u64 {
        let power = match self {
            Self::Native => 1.0,
            Self::Browser => IN_A_BROWSER,
            Self::BrowserAtDepth => IN_A_BROWSER * AT_DEPTH,
        };
        (nodes as f64 * ratio.powf(power)).ceil() as u64
    }
}

/// How long one thread takes over a pair of games at one node a move.
pub(super) fn pair_time_per_node(
    evaluator: &Evaluator,
    cancel: &Cancel,
) -> Result<Duration, Cancelled> {
    const SEARCHES_IN_A_PAIR: f64 = 240.0;
    let [speed] = nodes_per_second([evaluator], cancel)?;
    Ok(Duration::from_secs_f64(SEARCHES_IN_A_PAIR / speed))
}

/// The speed of each evaluator over the same positions, in a fraction of a second.
///
/// They take turns, and each search counts at its best of several times, so other work on the
/// machine hardly moves the ratios.
pub fn nodes_per_second<const N: usize>(
    evaluators: [&Evaluator; N],
    cancel: &Cancel,
) -> Result<[f64; N], Cancelled> {
    let mut searchers = evaluators.map(|evaluator| Searcher::new(evaluator.clone(), 1));
    let mut totals = [(0, Duration::ZERO); N];
    for game in sample_positions(cancel)?.into_iter().map(Game::new) {
        let mut best = [(0, Duration::MAX); N];
        for side in (0..N).cycle().take(ROUNDS * N) {
            cancel.check()?;
            searchers[side].clear();
            let started = Instant::now();
            let report =
                searchers[side].search(&game, &Limits::nodes(NODES), &Stopwatch::start(|| false));
            best[side] = (report.nodes.0, started.elapsed().min(best[side].1));
        }
        for (total, (nodes, time)) in totals.iter_mut().zip(best) {
            *total = (total.0 + nodes, total.1 + time);
        }
    }
    Ok(totals.map(|(nodes, time)| nodes as f64 / time.as_secs_f64()))
}

/// Every phase of one quick game, which is always the same.
fn sample_positions(cancel: &Cancel) -> Result<Vec<Position>, Cancelled> {
    let [mut black, mut white] = [(); 2].map(|()| OwnPlayer::new(Evaluator::Handwritten, 1));
    let controls = [200, 300].map(|nodes| Control::Nodes(Nodes(nodes)));
    let rules = Rules { controls, max_plies: 120, ..Rules::new(controls[0]) };
    let game = play(&Game::new(Position::start()), [&mut black, &mut white], &rules, cancel)?;
    let positions = game.replay().map(|(position, _)| position);
    Ok(positions.step_by(game.moves.len().div_ceil(8)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speed_counts_for_more_in_a_browser_and_for_less_in_short_games_that_stand_for_long_ones() {
        let handicaps = [Handicap::Native, Handicap::Browser, Handicap::BrowserAtDepth];
        assert_eq!(handicaps.map(|handicap| handicap.nodes(2_000, 1.25)), [2_500, 2_734, 2_413]);
        assert_eq!(handicaps.map(|handicap| handicap.nodes(2_000, 1.0)), [2_000; 3]);
    }
}
