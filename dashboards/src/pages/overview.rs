//! The run as a whole.

use maud::{Markup, html};
use yonabe_records::EvaluatorId;
use yonabe_storage::{Activity, Severity, StageProgress, State, Status};

use super::{Frame, lists, parts};
use crate::address::Address;
use crate::chart::{Chart, Point};
use crate::views::{Now, Overview, PlacedRating};
use crate::words::{self, count};

pub fn overview(view: &Overview, frame: Frame) -> Markup {
    let present = html! { div #now data-live[frame.is_live] { (now(&view.now, frame)) } };
    let Some(status) = &view.status else {
        return frame.around(
            "Overview",
            html! {
                h1 { "The run has not begun" }
                p.lead { "Start it with " code { "yonabe run" } "." }
                (present)
            },
        );
    };
    frame.around("Overview", html! {
        header {
            h1 { (headline(view, status)) }
            p.lead { (story(view, status)) }
            @for sentence in &view.trouble {
                p.alert { (sentence) " " a href=(Address::Events(Severity::Warning).page()) { "Events" } }
            }
            @if let Some(advice) = &view.stall { p.alert.stall { (advice) } }
            (present)
        }
        div.cards {
            (ratings(&view.ratings))
            @if !view.generations.is_empty() {
                section { h2 { "Latest generations" } (lists::generation_table(&view.generations)) }
            }
            (parts::stage_times(&view.stage_times))
            (throughput(view, status))
            (parts::events(&view.events))
        }
    })
}

fn headline(view: &Overview, status: &Status) -> String {
    if status.generations == 0 && status.promotions == 0 {
        return "No generation has finished yet".into();
    }
    let generations = words::plural(status.generations.into(), "generation");
    let promotions = words::plural(status.promotions.into(), "promotion");
    match view.rating_of(status.run.champion).filter(|_| status.promotions > 0) {
        Some(rating) => {
            let gain = words::elo(Some(rating.elo), Some(rating.elo_error));
            format!("{generations}, {promotions}, {gain}\u{a0}Elo")
        }
        None => format!("{generations}, {promotions}"),
    }
}

fn story(view: &Overview, status: &Status) -> Markup {
    let hours = view.stage_times.iter().map(|time| time.core_seconds).sum::<f64>() / 3600.0;
    html! {
        (format!("{:.*}", if hours < 10.0 { 2 } else { 0 }, hours + 0.0)) " core-hours since " (parts::time(status.run.created)) ", from "
        @match status.run.start {
            EvaluatorId::Handwritten => "the hand-written evaluation. ",
            EvaluatorId::Net(id) => { "net " (id.short()) ". " }
        }
        @if status.published.is_empty() { "Nothing is published yet. " }
        @for same in status.published.chunk_by(|a, b| a.net == b.net) {
            @let targets: Vec<_> = same.iter().map(|live| live.target.as_str()).collect();
            @if status.run.champion == same[0].net.into() { "The champion, " } @else { "Another net than the champion, " }
            a href=(Address::Net(same[0].net).page()) { (same[0].net.short()) } ", is live on " (targets.join(" and ")) ". "
        }
        @if view.trouble.is_empty() && view.stall.is_none() { "Nothing is wrong." }
    }
}

/// A part of a page. Its `data-key` changes when the rest of the overview is out of date.
pub fn now(view: &Now, _: Frame) -> Markup {
    let idle = view.daemon.as_ref().filter(|daemon| daemon.state != State::Working);
    let key = format!("{:?} {:?}", view.generation, view.daemon.as_ref().map(|it| it.state));
    html! {
        div data-key=(key) {
            p {
                @if let Some((number, stage)) = view.generation {
                    a href=(Address::Generation(number).page()) { "Generation " (number) }
                    (if idle.is_some() { " was " } else { " is " }) (words::activity(stage))
                    @if let Some(headway) = &view.headway { ": " (progress(headway)) }
                    ". "
                }
                @if let Some(Activity { state, reason, .. }) = idle {
                    "Daemon " (state) ": " (reason) "."
                }
            }
            @if let Some(queue) = &view.cluster { p.note #queue { "On the cluster, " (queue) "." } }
            @if let Some((_, stage)) = view.generation {
                (parts::stages(stage, view.headway.as_ref().and_then(|it| Some(it.done as f64 / it.total? as f64))))
            }
        }
    }
}

fn progress(StageProgress { unit, done, total, seconds_left, note }: &StageProgress) -> String {
    let total = total.map(|total| format!(" of {}", count(total))).unwrap_or_default();
    let left =
        seconds_left.map(|left| format!(", {} left", words::duration(left))).unwrap_or_default();
    format!("{}{total} {unit}{left} {note}", count(*done)).trim_end().into()
}

fn ratings(ratings: &[PlacedRating]) -> Markup {
    let (champions, anchors): (Vec<_>, Vec<_>) =
        ratings.iter().partition(|it| it.generation.is_some());
    let chart = |axis, place: fn(&PlacedRating) -> f64| {
        let point = |it: &&PlacedRating| Point {
            x: place(it),
            y: it.rating.elo,
            error: Some(it.rating.elo_error),
        };
        let levels = anchors.iter().map(|it| (words::player(&it.rating.player), it.rating.elo));
        Chart {
            axes: ["Elo", axis],
            points: champions.iter().map(point).collect(),
            levels: levels.collect(),
        }
        .render()
    };
    html! {
        section.broad {
            h2 { "Rating" }
            @if champions.is_empty() {
                p.note { "Ratings appear once a champion has played the anchors." }
            } @else {
                div.pair {
                    (chart("generation", |it| it.generation.unwrap_or(0).into()))
                    (chart("core-hour", |it| it.core_hours))
                }
                p.note { "Champions against generation zero, fitted to the anchor games, with 95% intervals." }
            }
        }
    }
}

fn throughput(view: &Overview, status: &Status) -> Markup {
    let mut figures = vec![
        ("Labels kept", count(status.positions)),
        ("On disk", words::bytes(view.disk_bytes)),
        ("Of that, shards", words::bytes(status.shard_bytes)),
    ];
    if let Some(rates) = &view.throughput {
        let all = [
            ("Games a second", rates.games),
            ("Labels a second", rates.labels),
            ("Trained a second", rates.positions),
        ];
        figures.extend(all.map(|(name, rate)| {
            (name, if rate < 10.0 { words::real(rate) } else { count(rate as u64) })
        }));
    }
    html! {
        section.broad {
            h2 { "Throughput and disk" }
            (parts::figures(&figures))
            @if let Some(teacher) = &status.teacher { p.note { "The teacher is " (teacher) "." } }
        }
    }
}
