//! A candidate against its teacher.

use maud::{Markup, html};
use yonabe_engine::{Centipawns, Score};
use yonabe_storage::{Comparison, Mistake, Probe};

use super::parts;
use crate::{chart, words};

/// Below this share of the teacher's spread, a net is going flat.
const HEALTHY: f64 = 0.8;

pub fn saturation(probes: &[Probe], comparison: Option<&Comparison>) -> Markup {
    let value =
        |name: &str| probes.iter().find(|probe| probe.name == name).map(|probe| probe.value);
    let spreads = value("decided sibling spread").zip(value("teacher's decided sibling spread"));
    let scores = comparison.map(|it| &it.scores).filter(|scores| !scores.is_empty());
    html! {
        @if spreads.is_some() || scores.is_some() {
            section {
                h2 { "Candidate against teacher" }
                @if let Some(scores) = scores { (chart::scatter("Candidate's score by teacher's, on held-out positions", scores)) }
                @if let Some((net, teacher)) = spreads {
                    table {
                        thead { tr { th colspan="3" { "How far apart moves score in decided positions" } } }
                        @for (name, spread) in [("Candidate", net), ("Teacher", teacher)] {
                            tr { td { (name) } td.wide { (parts::bar(spread, net.max(teacher))) } td { (format!("{spread:.0}")) } }
                        }
                    }
                    p {
                        @if net >= HEALTHY * teacher { span.badge.passed { "not saturated" } }
                        @else { span.badge.undecided { "flatter than its teacher" } }
                    }
                } @else {
                    p.note { "Too few decided positions were held out to measure saturation." }
                }
            }
        }
    }
}

pub fn mistakes(worst: &[Mistake]) -> Markup {
    let score = |stored| words::score(Centipawns::from(Score::eval(stored)).0);
    html! {
        @if !worst.is_empty() {
            section.broad {
                h2 { "Where the candidate is most wrong" }
                div.positions {
                    @for Mistake { sfen, teacher, net } in worst {
                        figure {
                            div.position data-sfen=(sfen) {}
                            figcaption {
                                "For " (if sfen.contains(" w ") { "White" } else { "Black" }) ", who moves: candidate "
                                b { (score(*net)) } ", teacher " b { (score(*teacher)) }
                                code { (sfen) }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub fn table(probes: &[Probe]) -> Markup {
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
