//! One generation: its verdict, the evidence for it, and under a fold the rest.

use maud::{Markup, html};
use serde_json::Value;
use yonabe_storage::{OWN_SITE, Publication, Stage, TrainingDevice};

use super::frame::Frame;
use super::parts::{self, prose};
use super::{matches, probes, statistics};
use crate::address::Address;
use crate::explain::stage;
use crate::language::{Language, say};
use crate::numbers;
use crate::views::generation::GenerationView;

pub fn generation(view: &GenerationView, frame: Frame) -> Markup {
    let (l, generation, number) = (frame.language, &view.generation, view.generation.number);
    let title = say!(l, "Generation {number}", "第{number}世代");
    frame.around(&title, html! {
        header {
            h1 { (title) " " (parts::badge(l, generation.verdict.as_ref(), generation.stage)) }
            @if let Some(judgement) = &view.judgement {
                p.lead.reason { (judgement.meaning(l)) }
                p.alert.calm[judgement.finding.remedy(l).is_none()] #advice { (prose(judgement.finding.advice(l))) }
            }
            p.lead { (history(l, view)) }
            @if generation.stage != Stage::Done && view.is_working { (parts::stages(l, generation.stage, None)) }
            (players(l, view))
            p.choices {
                @if number > 1 { a href=(Address::Generation(number - 1).page(l)) { (l.pick("‹ Before", "‹ 前の世代")) } }
                @if number < frame.newest { a href=(Address::Generation(number + 1).page(l)) { (l.pick("After ›", "次の世代 ›")) } }
                @if let Some(id) = generation.candidate.filter(|_| view.is_offered) { span { (parts::net_links(l, id)) } }
            }
        }
        div.cards {
            @for played in &view.matches { (matches::card(l, played)) }
            (self_play(l, view))
            (probes::table(l, &view.probes))
            (settings(l, view))
        }
        details.fold #statistics {
            summary { (l.pick("Statistics", "詳しい統計")) }
            div.cards {
                (probes::saturation(l, &view.probes, view.comparison.as_ref()))
                @if let Some(training) = &view.training { (statistics::losses(l, training)) (statistics::bands(l, &training.bands)) }
                (statistics::lengths(l, &view.sample))
                (parts::stage_times(l, &view.stage_times))
                @if let Some(comparison) = &view.comparison { (probes::mistakes(l, &comparison.worst)) }
            }
        }
        div.cards { (parts::events(l, &view.events)) }
    })
}

fn history(l: Language, view: &GenerationView) -> Markup {
    let generation = &view.generation;
    // Each target's last attempt says how it stands. The earlier ones are in the events.
    let is_last = |attempt: &&Publication| {
        view.publications
            .iter()
            .rfind(|it| it.target == attempt.target)
            .is_some_and(|last| std::ptr::eq(last, *attempt))
    };
    html! {
        (l.pick("Started ", "")) (parts::time(generation.started))
        @match generation.finished.map(|end| numbers::duration(l, end.since(generation.started).as_secs_f64())) {
            Some(time) => (say!(l, " and took {time}. ", " に開始し、{time}後に終了。")),
            None => { (l.pick(". It", " に開始。この世代")) (stage::activity(l, generation.stage, view.is_working)) (l.pick(". ", "。")) }
        }
        @for Publication { target, failure, .. } in view.publications.iter().filter(is_last) {
            @let target = if target == OWN_SITE { l.pick("the run's own site", "ローカルのサイト") } else { target };
            @match failure {
                None => (say!(l, "Published to {target}. ", "{target} に公開しました。")),
                Some(cause) => span.failed {
                    (say!(l, "Not published to {target}", "{target} には公開できませんでした"))
                    @if !cause.is_empty() { ": " (cause) } (l.pick(". ", "。"))
                },
            }
        }
    }
}

fn players(l: Language, view: &GenerationView) -> Markup {
    let mut figures = vec![(l.pick("Champion", "チャンピオン"), view.generation.champion.short())];
    if let Some(net) = &view.net {
        figures.push((l.pick("Candidate", "候補"), net.id.short()));
        figures.push((
            l.pick("Shape", "構造"),
            format!("{}, {}", net.shape, numbers::bytes(net.bytes)),
        ));
    }
    figures.extend(view.teachers.iter().map(|name| (l.pick("Teacher", "教師"), name.clone())));
    let device = view.training.as_ref().and_then(|training| training.device.as_ref());
    let device = device.map(|TrainingDevice { name, reason }| format!("{name}: {reason}"));
    html! {
        (parts::figures(&figures))
        @if let Some(device) = device { p.note #device { (l.pick("Trained on ", "学習に使った装置：")) span lang="en" { (device) "." } } }
    }
}

fn self_play(l: Language, GenerationView { counts, sample, .. }: &GenerationView) -> Markup {
    html! {
        section #selfplay {
            h2 { (l.pick("Self-play and labels", "自己対局とラベル")) }
            @if counts.games == 0 {
                p.note { (l.pick("No games have been stored yet.", "保存された対局はまだありません。")) }
            } @else {
                (parts::figures(&[
                    (l.pick("Games", "対局数"), numbers::count(counts.games)),
                    (l.pick("Positions", "局面数"), numbers::count(counts.records)),
                    (l.pick("Static labels", "静的ラベル"), numbers::count(counts.static_labels)),
                    (l.pick("Search labels", "探索ラベル"), numbers::count(counts.search_labels)),
                ]))
                (parts::colours(l, *counts))
                (parts::games(l, &sample.games, None))
            }
        }
    }
}

fn settings(l: Language, view: &GenerationView) -> Markup {
    html! {
        section #settings {
            h2 { (l.pick("Settings", "設定")) }
            @if !view.changes.is_empty() {
                table.changes {
                    thead { tr {
                        th { (l.pick("Since the last generation", "前の世代からの変更")) }
                        th { (l.pick("Was", "変更前")) } th { (l.pick("Is", "変更後")) }
                    } }
                    @for change in &view.changes {
                        tr { td { (change.key) } td { (setting(&change.before)) } td { (setting(&change.after)) } }
                    }
                }
            } @else if view.generation.number > 1 {
                p.note { (l.pick("As in the generation before.", "前の世代と同じです。")) }
            }
            details {
                summary { (l.pick("All settings", "すべての設定")) }
                table.changes {
                    @for (key, value) in view.settings.iter().filter(|it| !it.1.is_null()) { tr { td { (key) } td { (setting(value)) } } }
                }
            }
        }
    }
}

fn setting(value: &Value) -> Markup {
    html! {
        @match value {
            Value::Null => (numbers::NONE),
            Value::String(text) => (text),
            Value::Array(items) => @for item in items { div { (setting(item)) } },
            _ => (value),
        }
    }
}
