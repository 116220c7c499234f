//! Each champion's score in each line.

use yonabe_gate::{Elo, line_result};
use yonabe_records::EvaluatorId;
use yonabe_stage::Uptime;
use yonabe_storage::{Estimate, Generation, Line, LineScore, LineState, Opening, Severity, Spent};

use super::bouts::Bouts;
use super::{focus, standing};
use crate::daemon::champion;
use crate::daemon::context::Context;

/// While a champion's lead is in doubt, each generation plays more games, up to this many rounds.
const MOST_ROUNDS: u64 = 3;
/// The run gives up on a line that nobody has named after this many generations.
const PATIENCE: u32 = 6;

/// Gives each line that has no score its first, which decides on a proposal.
pub(super) fn measure_new(cx: Context) -> anyhow::Result<()> {
    let mut lines = cx.catalogue.lines()?;
    lines.retain(|line| line.scores.is_empty());
    if lines.is_empty() {
        return Ok(());
    }
    let champion = cx.catalogue.champion()?;
    let measured =
        cx.journal().while_reporting("measuring the new lines", || slides(cx, &lines))?;
    for (line, slides) in lines.iter().zip(measured) {
        record_first(cx, line, champion, slides)?;
    }
    Ok(())
}

/// `slides` are the champion's in the line and elsewhere.
pub(super) fn record_first(
    cx: Context,
    line: &Line,
    champion: EvaluatorId,
    slides: [Estimate; 2],
) -> anyhow::Result<()> {
    let state = record(cx, line, champion, slides, None)?;
    let verdict = if state == LineState::Cleared { "not weak" } else { "taken up" };
    let message = format!("{} is {verdict}: {}", line.title(), in_words(slides));
    cx.announce(Severity::News, None, &message);
    Ok(())
}

pub(super) fn update(cx: Context, generation: &Generation) -> anyhow::Result<()> {
    let (champion, games) = (cx.catalogue.champion()?, cx.config.lines.games);
    let mut lines = cx.catalogue.lines()?;
    let is_scored = |line: &Line| focus::is_followed(line) || line.state == LineState::Fixed;
    lines.retain(|line| is_scored(line) && !line.scores.is_empty());
    let own_score = |line: &Line| line.scores.iter().find(|it| it.champion == champion).copied();
    let unscored: Vec<_> = lines.iter().filter(|it| own_score(it).is_none()).cloned().collect();
    let started = Uptime::now();
    let mut measured = slides(cx, &unscored)?.into_iter();
    if !unscored.is_empty() {
        let wall = started.elapsed();
        let core = wall * cx.config.threads().get() as u32;
        cx.catalogue.add_time(generation.number, Spent { wall, core })?;
    }

    for line in &lines {
        let (known, players) = (own_score(line), [champion, line.scores[0].champion]);
        let is_in_doubt = |score: LineScore| {
            score.state == LineState::Weak && score.games < MOST_ROUNDS * u64::from(games)
        };
        if known.is_none_or(|score| players[0] != players[1] && is_in_doubt(score)) {
            let slides = known.map(|it| [it.slide, it.usual]).or_else(|| measured.next());
            let slides = slides.expect("each line with no score was measured");
            let meter = cx.meter(generation, None, "games");
            let gate = cx.gate(generation, &meter);
            // The run's own finds add up over the months, so once fixed they get only their bouts.
            if focus::is_followed(line) {
                gate.play_line(line, players, games)?;
            }
            let pairs = line_result(gate.arena.ledger, line, players)?;
            let lead = (pairs.pairs() > 0).then(|| (pairs.elo(), 2 * pairs.pairs()));
            let has_moved = record(cx, line, champion, slides, lead)? != line.state;
            if let Some(line) = cx.catalogue.line(line.id)? {
                let severity = if has_moved { Severity::News } else { Severity::Info };
                let message = format!("{line}: {}", in_words(slides));
                cx.announce(severity, Some(generation.number), &message);
            }
        }
    }
    shelve_the_hopeless(cx, generation.number)
}

/// The champion's slide in each of `lines`, and elsewhere.
fn slides(cx: Context, lines: &[Line]) -> anyhow::Result<Vec<[Estimate; 2]>> {
    if lines.is_empty() {
        return Ok(Vec::new());
    }
    let (champion, count) = (champion(cx.catalogue)?, cx.config.lines.bouts);
    let seed = cx.seed.derive("lines", cx.catalogue.champions()?.len() as u64);
    let bouts = Bouts::start(cx, &champion, seed)?;
    let usual = bouts.survey(count)?.usual;
    let opening = |line: &Line| Opening { moves: line.moves.clone(), side: line.side };
    lines.iter().map(|line| Ok([bouts.slide_in(&opening(line), count, 0)?, usual])).collect()
}

fn record(
    cx: Context,
    line: &Line,
    champion: EvaluatorId,
    [slide, usual]: [Estimate; 2],
    lead: Option<(Elo, u64)>,
) -> anyhow::Result<LineState> {
    let elo = lead.map(|(Elo { value, error }, _)| Estimate { value, error });
    let (state, games) =
        (standing::state(line.state, [slide, usual], elo), lead.map_or(0, |it| it.1));
    let net = champion.net().map(|id| cx.catalogue.net(id)).transpose()?.flatten();
    let generation = net.and_then(|net| net.generation).unwrap_or(0);
    let score = LineScore { champion, generation, state, slide, usual, elo, games };
    cx.catalogue.record_line_score(line.id, &score)?;
    Ok(state)
}

/// Some lines are only sharp, and any engine loses ground in them.
fn shelve_the_hopeless(cx: Context, generation: u32) -> anyhow::Result<()> {
    for line in cx.catalogue.lines()? {
        let relapse = line.scores.windows(2).rfind(|pair| pair[0].state == LineState::Fixed);
        let since = relapse.map_or(line.after_generation, |pair| pair[1].generation);
        if line.is_open() && line.name.is_none() && generation >= since + PATIENCE {
            cx.catalogue.shelve_line(line.id)?;
            let message = format!(
                "{} is shelved, since {PATIENCE} generations have not fixed it; \
                 `yonabe line add NAME {}` keeps the run at it",
                line.title(),
                line.id
            );
            cx.announce(Severity::Info, Some(generation), &message);
        }
    }
    Ok(())
}

fn in_words(slides: [Estimate; 2]) -> String {
    let [slide, usual] =
        slides.map(|it| format!("{:.1} ± {:.1}", 100.0 * it.value, 100.0 * it.error));
    format!("the champion slides by {slide} points of win rate in it, and by {usual} elsewhere")
}
