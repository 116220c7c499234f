//! One generation, in the order of its stages.

use maud::{Markup, html};
use yonabe_records::Band;
use yonabe_storage::{Stage, Training};

use super::{Frame, matches, parts, probes};
use crate::address::Address;
use crate::chart::{Chart, Point};
use crate::views::GenerationView;
use crate::words::{self, count, percent};

pub fn generation(view: &GenerationView, frame: Frame) -> Markup {
    let (generation, number) = (&view.generation, view.generation.number);
    let title = format!("Generation {number}");
    frame.around(&title, html! {
        header {
            h1 { (title) " " (parts::badge(generation.verdict.as_ref(), generation.stage)) }
            @if let Some(verdict) = &generation.verdict { p.lead.reason { (words::sentence(&verdict.reason)) } }
            p.lead { (history(view)) }
            @if generation.stage != Stage::Done { (parts::stages(generation.stage, None)) }
            (players(view))
            p.choices {
                @if number > 1 { a href=(Address::Generation(number - 1).page()) { "‹ Before" } }
                @if number < frame.newest { a href=(Address::Generation(number + 1).page()) { "After ›" } }
                @if let Some(id) = generation.candidate.filter(|_| view.is_offered) { span { (parts::net_links(id)) } }
            }
        }
        div.cards {
            @for played in &view.matches { (matches::card(played)) }
            (probes::saturation(&view.probes, view.comparison.as_ref()))
            (probes::table(&view.probes))
            @if let Some(training) = &view.training { (losses(training)) (bands(&training.bands)) }
            (self_play(view))
            (parts::stage_times(&view.stage_times))
            (changes(view))
            (parts::events(&view.events))
            @if let Some(comparison) = &view.comparison { (probes::mistakes(&comparison.worst)) }
        }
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

fn self_play(GenerationView { counts, sample, .. }: &GenerationView) -> Markup {
    const STEP: usize = 40;
    let within =
        |from: usize| sample.lengths.iter().filter(|&&moves| moves / STEP == from / STEP).count();
    let longest = sample.lengths.iter().max().copied().unwrap_or(0);
    html! {
        section {
            h2 { "Self-play and labels" }
            @if counts.games == 0 {
                p.note { "No games have been stored yet." }
            } @else {
                (parts::figures(&[
                    ("Games", count(counts.games)),
                    ("Positions", count(counts.records)),
                    ("Static labels", count(counts.static_labels)),
                    ("Search labels", count(counts.search_labels)),
                ]))
                (parts::games(*counts, &sample.games))
            }
            @if !sample.lengths.is_empty() {
                table {
                    thead { tr { th { "Moves" } th.wide colspan="2" { "In the first " (sample.lengths.len()) " games" } } }
                    @for from in (0..=longest).step_by(STEP).filter(|&from| within(from) > 0) {
                        tr {
                            td { (from) "–" (from + STEP - 1) }
                            td.wide { (parts::bar(within(from) as f64, sample.lengths.len() as f64)) }
                            td { (within(from)) }
                        }
                    }
                }
                p.note { (words::plural(sample.duplicates as u64, "duplicate")) " among them." }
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

fn changes(view: &GenerationView) -> Markup {
    html! {
        section {
            h2 { "Settings" }
            @if view.changes.is_empty() {
                p.note { @if view.generation.number > 1 { "As in the generation before." } }
            } @else {
                table.changes {
                    thead { tr { th { "Since the last generation" } th { "Was" } th { "Is" } } }
                    @for change in &view.changes {
                        tr { td { (change.key) } td { (change.before) } td { (change.after) } }
                    }
                }
            }
            (parts::settings(&view.generation.settings))
        }
    }
}
