//! Pieces that several pages use.

use maud::{Markup, html};
use yonabe_records::{Counts, NetId};
use yonabe_storage::{Event, Severity, Stage, StageTime, Timestamp, Verdict};

use crate::address::Address;
use crate::explain::game::{Role, ending};
use crate::explain::{stage, verdict};
use crate::language::{Language, say};
use crate::numbers::{self, duration, plural};
use crate::views::game::{GameRow, by_colour};

/// Text of our own, in which backticks mark code.
pub fn prose(text: &str) -> Markup {
    html! { @for (index, part) in text.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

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
pub fn badge(l: Language, verdict: Option<&Verdict>, stage: Stage) -> Markup {
    html! {
        @match verdict {
            Some(Verdict { kind, .. }) => span.badge.(kind) { (verdict::kind(l, *kind)) },
            None if stage == Stage::Done => span.badge { (l.pick("no verdict", "判定なし")) },
            None => span.badge.current { (stage::name(l, stage)) },
        }
    }
}

/// The stages in order, with the present one marked, and filled to the share that is `done`.
pub fn stages(l: Language, present: Stage, done: Option<f64>) -> Markup {
    html! {
        ol.stages style=(format!("--done:{:.0}%", 100.0 * done.unwrap_or(1.0).min(1.0))) {
            @for &stage in Stage::ALL.iter().filter(|&&stage| stage != Stage::Done) {
                li.past[stage < present] aria-current=[(stage == present).then_some("step")] {
                    (stage::name(l, stage))
                }
            }
        }
    }
}

/// The script puts it in the reader's time zone.
pub fn time(moment: Timestamp) -> Markup {
    time_span(moment, None)
}

pub fn time_span(start: Timestamp, end: Option<Timestamp>) -> Markup {
    let show = |moment: Timestamp| format!("{:.16}", moment.to_string().replace('T', " "));
    html! {
        time datetime=(start) data-until=[end] { (show(start)) @if let Some(end) = end { " – " (show(end)) } " UTC" }
    }
}

pub fn generation_link(l: Language, number: u32) -> Markup {
    html! { a href=(Address::Generation(number).page(l)) { (say!(l, "Generation\u{a0}{number}", "第{number}世代")) } }
}

pub fn stage_times(l: Language, times: &[StageTime]) -> Markup {
    let total = times.iter().map(|time| time.wall_seconds).sum();
    html! {
        @if !times.is_empty() {
            section {
                h2 { (l.pick("Where the time went", "時間の内訳")) }
                table {
                    thead { tr {
                        th { (l.pick("Stage", "段階")) } th.wide { (l.pick("Share", "割合")) }
                        th { (l.pick("Clock", "経過時間")) } th { (l.pick("Cores", "コア時間")) }
                    } }
                    @for time in times {
                        tr {
                            td { (stage::name(l, time.stage)) }
                            td { (bar(time.wall_seconds, total)) }
                            td { (duration(l, time.wall_seconds)) }
                            td { (duration(l, time.core_seconds)) }
                        }
                    }
                }
            }
        }
    }
}

pub fn events(l: Language, events: &[Event]) -> Markup {
    html! {
        @if !events.is_empty() { section.broad { h2 { (l.pick("Latest events", "最近のイベント")) } (event_list(l, events)) } }
    }
}

pub fn event_list(l: Language, events: &[Event]) -> Markup {
    let japanese = |severity| match severity {
        Severity::Info => "情報",
        Severity::News => "お知らせ",
        Severity::Warning => "警告",
        Severity::Error => "エラー",
    };
    html! {
        ul.events {
            @for event in events {
                li.(event.severity) {
                    small {
                        (time(event.time)) " · " (l.pick(event.severity.to_string().as_str(), japanese(event.severity)))
                        @if let Some(number) = event.generation { " · " (generation_link(l, number)) }
                    }
                    span lang="en" { (event.message) }
                }
            }
        }
    }
}

pub fn net_links(l: Language, id: NetId) -> Markup {
    let address = Address::Net(id);
    html! {
        a href=(address.page(l)) { (l.pick("Play it", "対局する")) } " · "
        a href={ (address) ".nnue" } download { (l.pick("Download", "ダウンロード")) }
    }
}

/// Links to games. `sides` are those of a match, and self-play has none.
pub fn games(l: Language, games: &[GameRow], sides: Option<&[Role; 2]>) -> Markup {
    let roles = |index| sides.map_or(Role::SIDES, |sides| by_colour(sides.clone(), index));
    html! {
        ul.games {
            @for game in games {
                li {
                    a href=(Address::Game(game.id).page(l)) { (ending(l, &game.ending, &roles(game.id.index))) }
                    " " small { (plural(l, game.moves as u64, "move", "手")) }
                }
            }
        }
    }
}

/// How games went by colour.
pub fn colours(l: Language, counts: Counts) -> Markup {
    let Some(moves) = (counts.plies + counts.games / 2).checked_div(counts.games) else {
        return html! {};
    };
    let [black, white, draws] = [counts.black_wins, counts.white_wins, counts.draws]
        .map(|it| numbers::percent(it, counts.games));
    html! {
        p.note { (say!(
            l,
            "Black won {black}, White {white}, and {draws} were drawn, in {moves} moves on average.",
            "先手勝ち {black}、後手勝ち {white}、引き分け {draws}。平均 {moves} 手。",
        )) }
    }
}

/// What stands in for boards until the script has drawn them, which it cannot from a disk.
pub fn needs_a_server(l: Language) -> Markup {
    html! {
        p.alert.unscripted { (prose(l.pick(
            "The board cannot be drawn, since browsers run no script modules from a file on disk. \
             Run `yonabe serve`, or serve this folder, as with `python3 -m http.server`.",
            "ディスク上のファイルから開くとブラウザがスクリプトを実行しないため、盤面を表示できません。\
             `yonabe serve` を使うか、`python3 -m http.server` などでこのフォルダを配信してください。",
        ))) }
    }
}
