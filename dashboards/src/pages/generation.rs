//! One generation, in the order of its stages.

use maud::{Markup, html};
use yonabe_storage::{Band, Counts, Probe, Stage, Training};

use super::{Frame, matches, parts};
use crate::chart::{Chart, Point};
use crate::views::GenerationView;
use crate::words::{self, count, percent};

pub fn generation(view: &GenerationView) -> Markup {
    let generation = &view.generation;
    let (title, json) =
        (format!("Generation {}", generation.number), format!("{}.json", generation.number));
    Frame { title: &title, root: "../", json: Some(json), reloads: false }.around(html! {
        header {
            h1 { (title) " " (parts::badge(generation.verdict.as_ref(), generation.stage)) }
            @if let Some(verdict) = &generation.verdict { p.lead.reason { (verdict.reason) } }
            p.lead { (history(view)) }
            @if generation.stage != Stage::Done { (parts::stages(generation.stage)) }
            (players(view))
        }
        div.cards {
            (self_play(view.counts))
            (parts::stage_times(&view.stage_times))
            @if let Some(training) = &view.training { (bands(&training.bands)) (losses(training)) }
            (probes(&view.probes))
            @for played in &view.matches { (matches::card(played)) }
            (parts::events(&view.events))
        }
        (parts::settings(&generation.settings))
    })
}

fn history(view: &GenerationView) -> Markup {
    let generation = &view.generation;
    html! {
        "Started " (parts::time(generation.started))
        @match generation.finished {
            Some(end) => {
                " and finished "
                (words::duration(end.since(generation.started).as_secs_f64())) " later. "
            }
            None => { ", and is " (words::activity(generation.stage)) ". " }
        }
        @for attempt in &view.publications {
            @match &attempt.failure {
                None => { "Published to " (attempt.target) " at " (parts::time(attempt.time)) ". " }
                Some(cause) => span.failed {
                    "Not published to " (attempt.target) ": " (cause) ". "
                },
            }
        }
    }
}

fn players(view: &GenerationView) -> Markup {
    let mut figures = vec![("Champion that played", view.generation.champion.short())];
    if let Some(net) = &view.net {
        figures.push(("Candidate", net.id.short()));
        figures.push(("Shape", format!("{}, {}", net.shape, words::bytes(net.bytes))));
    }
    figures.extend(view.teachers.iter().map(|name| ("Teacher", name.clone())));
    parts::figures(&figures)
}

fn self_play(counts: Counts) -> Markup {
    let Counts {
        games,
        plies,
        black_wins,
        white_wins,
        draws,
        records,
        static_labels,
        search_labels,
    } = counts;
    html! {
        section {
            h2 { "Self-play and labels" }
            @if games == 0 {
                p.note { "No games have been stored yet." }
            } @else {
                (parts::figures(&[
                    ("Games", count(games)),
                    ("Moves a game", count((plies + games / 2) / games)),
                    ("Positions", count(records)),
                    ("Black wins", percent(black_wins, games)),
                    ("White wins", percent(white_wins, games)),
                    ("Draws", percent(draws, games)),
                    ("Static labels", count(static_labels)),
                    ("Search labels", count(search_labels)),
                ]))
            }
        }
    }
}

fn bands(bands: &[Band]) -> Markup {
    let stored: u64 = bands.iter().map(|band| band.stored).sum();
    let sampled: u64 = bands.iter().map(|band| band.sampled).sum();
    let share = |part, whole| {
        html! {
            td {
                (count(part)) " " small { (percent(part, whole)) }
                (parts::bar(part as f64, whole as f64))
            }
        }
    };
    html! {
        @if !bands.is_empty() {
            section {
                h2 { "Score bands" }
                table.bands {
                    thead { tr { th { "Score" } th { "Stored" } th { "Sampled" } } }
                    @for band in bands {
                        tr {
                            td { (band.name) } (share(band.stored, stored))
                            (share(band.sampled, sampled))
                        }
                    }
                }
            }
        }
    }
}

fn losses(training: &Training) -> Markup {
    let chart = Chart {
        axes: ["Loss", "positions trained on"],
        points: training
            .loss_curve
            .iter()
            .map(|point| Point::new(point.positions, point.loss))
            .collect(),
        levels: training.holdout_loss.map(|loss| ("holdout".into(), loss)).into_iter().collect(),
    };
    html! {
        section {
            h2 { "Training" }
            (parts::figures(&[
                ("Positions", count(training.positions)),
                ("Time", words::duration(training.seconds)),
                ("Holdout loss", training.holdout_loss.map_or(words::NONE.into(), words::real)),
            ]))
            (chart.render())
        }
    }
}

fn probes(probes: &[Probe]) -> Markup {
    html! {
        @if !probes.is_empty() {
            section {
                h2 { "Probes" }
                table {
                    thead { tr { th { "Probe" } th { "Value" } th { "Limit" } th { "Result" } } }
                    @for probe in probes {
                        tr {
                            td { (probe.name) }
                            td { (words::real(probe.value)) }
                            td { (probe.limit.map_or(words::NONE.into(), words::real)) }
                            td {
                                @if !probe.passed { span.badge.failed { "failed" } }
                                @else if probe.limit.is_some() { span.badge.passed { "passed" } }
                            }
                        }
                    }
                }
            }
        }
    }
}
