//! The run as a whole.

use maud::{Markup, html};
use yonabe_storage::{Activity, EvaluatorId, State, Status};

use super::{Frame, parts};
use crate::chart::{Chart, Point};
use crate::views::{GenerationRow, Overview, PlacedRating};
use crate::words;

pub fn overview(view: &Overview) -> Markup {
    let frame =
        Frame { title: "Overview", root: "./", json: Some("overview.json".into()), reloads: true };
    let Some(status) = &view.status else {
        return frame.around(html! {
            header {
                h1 { "The run has not begun" } p.lead { "Start it with " code { "yonabe run" } "." }
            }
        });
    };
    frame.around(html! {
        header {
            h1 { (headline(view, status)) }
            p.lead { (present(status, view.daemon.as_ref())) }
            @if let Some(current) = &status.current { (parts::stages(current.stage)) }
            (parts::figures(&[
                ("Champion", status.run.champion.short()),
                ("Labelled positions", words::count(status.positions)),
                ("Shards on disk", words::bytes(status.shard_bytes)),
                ("Teacher", status.teacher.clone().unwrap_or("no labels yet".into())),
            ]))
        }
        div.cards {
            (ratings(&view.ratings))
            (parts::stage_times(&view.stage_times))
            (generations(&view.generations))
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

fn present(status: &Status, daemon: Option<&Activity>) -> Markup {
    let idle = daemon.filter(|daemon| daemon.state != State::Working);
    html! {
        "Started " (parts::time(status.run.created)) " from "
        @match status.run.start {
            EvaluatorId::Handwritten => "the hand-written evaluation. ",
            EvaluatorId::Net(id) => { "net " (id.short()) ". " }
        }
        @if status.published.is_empty() { "Nothing is published yet. " }
        @for live in &status.published {
            "Net " (live.net.short()) " is live on " (live.target) ". "
        }
        @if let Some(current) = &status.current {
            a href={ "generations/" (current.number) } { "Generation " (current.number) }
            (if idle.is_some() { " was " } else { " is " }) (words::activity(current.stage)) ". "
        }
        @if let Some(Activity { state, reason, .. }) = idle {
            strong { "Daemon " (state) ": " } (reason) "."
        }
    }
}

fn ratings(ratings: &[PlacedRating]) -> Markup {
    let mut chart = Chart { axes: ["Elo", "generation"], points: vec![], levels: vec![] };
    for PlacedRating { generation, rating } in ratings {
        match *generation {
            Some(number) => {
                chart.points.push(Point {
                    x: number.into(),
                    y: rating.elo,
                    error: Some(rating.elo_error),
                });
            }
            None => chart.levels.push((words::player(&rating.player), rating.elo)),
        }
    }
    html! {
        section {
            h2 { "Rating" }
            @if chart.points.is_empty() {
                p.note { "Ratings appear once a champion has played the anchors." }
            } @else {
                (chart.render())
                p.note {
                    "Champions against generation zero, fitted to the anchor games, "
                    "with 95% intervals."
                }
            }
        }
    }
}

fn generations(rows: &[GenerationRow]) -> Markup {
    html! {
        @if !rows.is_empty() {
            section {
                h2 { "Generations" }
                table {
                    thead {
                        tr {
                            th { "No." } th.text { "Verdict" }
                            th { "Gate Elo" } th { "Games" } th { "Labels" }
                        }
                    }
                    @for row in rows {
                        tr {
                            td { a.row href={ "generations/" (row.number) } { (row.number) } }
                            td.text { (parts::badge(row.verdict.as_ref(), row.stage)) }
                            @if let Some(gate) = &row.gate {
                                td { (words::elo(gate.elo, gate.elo_error)) }
                                td { (words::count(gate.wins + gate.draws + gate.losses)) }
                            } @else {
                                td { (words::NONE) } td { (words::NONE) }
                            }
                            td { (words::count(row.counts.labels())) }
                        }
                    }
                }
                p.note {
                    "A gate stops when it is ahead, so its Elo flatters the winners. "
                    "Trust the rating."
                }
            }
        }
    }
}
