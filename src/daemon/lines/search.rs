//! Looking for a weak line that nobody has named.
//!
//! The champion meets the teacher after openings of all kinds. Those that went worst get a few more
//! bouts, and the worst of these gets a full measurement on fresh starts, which alone decides.

use yonabe_review::Sparring;
use yonabe_selfplay::Line;
use yonabe_stage::Uptime;
use yonabe_storage::Opening;

use super::bouts::{Bouts, Survey, engine_nodes};
use super::{scores, standing};
use crate::daemon::champion;
use crate::daemon::context::Context;

/// How many openings get a second look, in which they share as many bouts as the survey had.
const SUSPECTS: u32 = 8;
/// The survey, the second look and the measurement.
const ROUNDS: f64 = 3.0;
/// About what it takes to make a bout's start.
const START_NODES: f64 = 5_000.0;
/// A slow core's nodes a second, for the cost of a search until one has been timed.
const SPEED: f64 = 300_000.0;

/// The run works on one line of its own finding at a time.
pub(super) fn run_if_due(cx: Context) -> anyhow::Result<()> {
    let is_busy = cx.catalogue.lines()?.iter().any(|it| it.is_open() && it.name.is_none());
    let searches = cx.catalogue.line_searches()?;
    let others = cx.catalogue.stage_times(None)?.iter().map(|time| time.wall_seconds).sum();
    let bout = START_NODES + Sparring::bout_nodes(engine_nodes(cx.config));
    let nodes = bout * f64::from(cx.config.lines.bouts);
    let guess = ROUNDS * nodes / SPEED / cx.config.threads().get() as f64;
    let has_net = cx.catalogue.champion()?.net().is_some();
    if is_busy || !has_net || !is_due(&searches, guess, others, cx.config.lines.search_share) {
        return Ok(());
    }
    let started = Uptime::now();
    let outcome = cx
        .journal()
        .while_reporting("looking for weak lines", || search(cx, searches.len() as u64));
    cx.catalogue.record_line_search(started.elapsed().as_secs_f64())?;
    outcome
}

/// Whether one more search leaves all of them within their `share` of the time. `others` are the
/// seconds of all other work.
fn is_due(searches: &[f64], guess: f64, others: f64, share: f64) -> bool {
    let seconds = searches.iter().sum::<f64>() + searches.last().unwrap_or(&guess).max(guess);
    seconds <= share * (others + seconds)
}

fn search(cx: Context, number: u64) -> anyhow::Result<()> {
    let (champion, count) = (champion(cx.catalogue)?, cx.config.lines.bouts);
    let bouts = Bouts::start(cx, &champion, cx.seed.derive("line search", number))?;
    let Survey { mut slides, usual } = bouts.survey(count)?;
    slides.sort_by(|a, b| b.1.total_cmp(&a.1));

    let is_line = |opening: &Opening| Line::check(&opening.moves, cx.cancel).is_ok();
    let mut suspects = Vec::new();
    for opening in slides.into_iter().map(|it| it.0).filter(is_line).take(SUSPECTS as usize) {
        suspects.push((bouts.slide_in(&opening, count.div_ceil(SUSPECTS), 0)?.value, opening));
    }
    cx.cancel.check()?;
    let Some((_, worst)) = suspects.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Ok(());
    };
    let slide = bouts.slide_in(&worst, count, 1)?;
    if standing::is_weak(slide, usual)
        && let Some(line) = cx.catalogue.propose_line(&worst, None)?
    {
        return scores::record_first(cx, &line, champion.id, [slide, usual]);
    }
    let [slide, usual] = [slide, usual].map(|it| 100.0 * it.value);
    tracing::info!(
        "found no weak line: the worst slid by {slide:.1} points, and all by {usual:.1}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_keep_to_their_share_of_a_night() {
        for cost in [1.0, 10.0, 40.0] {
            let (mut searches, mut others) = (Vec::new(), 0.0);
            for _generation in 0..300 {
                if is_due(&searches, 10.0, others, 0.03) {
                    searches.push(cost);
                }
                others += 100.0;
            }
            let share = searches.iter().sum::<f64>() / (others + searches.iter().sum::<f64>());
            assert!(share > 0.005 && share <= 0.03, "{cost}: {share}");
        }
    }

    #[test]
    fn a_run_earns_its_first_search_and_a_share_of_nothing_allows_none() {
        assert_eq!([300.0, 400.0].map(|others| is_due(&[], 10.0, others, 0.03)), [false, true]);
        assert!(!is_due(&[], 10.0, 1e9, 0.0) && is_due(&[], 10.0, 0.0, 1.0));
    }
}
