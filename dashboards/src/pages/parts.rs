//! Pieces that several pages use.

use maud::{Markup, html};
use yonabe_records::{Counts, NetId};
use yonabe_storage::{Event, Stage, StageTime, Timestamp, Verdict};

use crate::address::Address;
use crate::views::GameRow;
use crate::words;

/// Figures, each with its name.
pub fn figures(figures: &[(&str, String)]) -> Markup {
    html! { dl.figures { @for (name, value) in figures { div { dt { (name) } dd { (value) } } } } }
}

/// A bar that fills `part` of `whole` of its track.
pub fn bar(part: f64, whole: f64) -> Markup {
    let percent = if whole > 0.0 { 100.0 * part / whole } else { 0.0 };
    html! { span.bar { span style=(format!("width:{percent:.1}%")) {} } }
}

/// The verdict, or failing that the stage.
pub fn badge(verdict: Option<&Verdict>, stage: Stage) -> Markup {
    html! {
        @match verdict {
            Some(Verdict { kind, reason }) => span.badge.(kind) title=(reason) { (kind) },
            None if stage == Stage::Done => span.badge { "no candidate" },
            None => span.badge.current { (stage) },
        }
    }
}

/// The stages in order, with the present one marked, and filled to the share that is `done`.
pub fn stages(present: Stage, done: Option<f64>) -> Markup {
    html! {
        ol.stages style=(format!("--done:{:.0}%", 100.0 * done.unwrap_or(1.0).min(1.0))) {
            @for &stage in Stage::ALL.iter().filter(|&&stage| stage != Stage::Done) {
                li.past[stage < present] aria-current=[(stage == present).then_some("step")] {
                    (stage)
                }
            }
        }
    }
}

pub fn time(moment: Timestamp) -> Markup {
    let text = moment.to_string();
    html! { time datetime=(text) { (format!("{:.16} UTC", text.replace('T', " "))) } }
}

pub fn stage_times(times: &[StageTime]) -> Markup {
    let total = times.iter().map(|time| time.wall_seconds).sum();
    html! {
        @if !times.is_empty() {
            section {
                h2 { "Where the time went" }
                table {
                    thead {
                        tr { th { "Stage" } th.wide { "Share" } th { "Clock" } th { "Cores" } }
                    }
                    @for time in times {
                        tr {
                            td { (time.stage) }
                            td { (bar(time.wall_seconds, total)) }
                            td { (words::duration(time.wall_seconds)) }
                            td { (words::duration(time.core_seconds)) }
                        }
                    }
                }
            }
        }
    }
}

pub fn events(events: &[Event]) -> Markup {
    html! { @if !events.is_empty() { section.broad { h2 { "Latest events" } (event_list(events)) } } }
}

pub fn event_list(events: &[Event]) -> Markup {
    html! {
        ul.events {
            @for event in events {
                li.(event.severity) {
                    small {
                        (time(event.time)) " · " (event.severity)
                        @if let Some(number) = event.generation {
                            " · " a href=(Address::Generation(number).page()) { "generation\u{a0}" (number) }
                        }
                    }
                    (event.message)
                }
            }
        }
    }
}

pub fn net_links(id: NetId) -> Markup {
    let address = Address::Net(id);
    html! { a href=(address.page()) { "Play it" } " · " a href={ (address) ".nnue" } download { "Download" } }
}

/// Links to games, and how those went by colour.
pub fn games(counts: Counts, games: &[GameRow]) -> Markup {
    let share = |part| words::percent(part, counts.games);
    html! {
        @if counts.games > 0 {
            p.note {
                "Black won " (share(counts.black_wins)) ", White " (share(counts.white_wins)) ", and "
                (share(counts.draws)) " were drawn, in " ((counts.plies + counts.games / 2) / counts.games) " moves on average."
            }
        }
        ul.games {
            @for game in games {
                li { a href={ (game.name) ".html" } { (game.ending) } small { " at move " (game.moves) } }
            }
        }
    }
}

/// The board of a replay, with the slider that moves through it.
pub fn board(moves: usize) -> Markup {
    html! { div { div #board {} input #ply type="range" min="0" max=(moves) value="0" aria-label="Move"; } }
}

pub fn settings(settings: &serde_json::Value) -> Markup {
    html! { details { summary { "Settings" } pre { (format!("{settings:#}")) } } }
}
