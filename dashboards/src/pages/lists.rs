//! Generations, nets and events.

use maud::{Markup, html};
use yonabe_storage::{Severity, Stage};

use super::{Frame, parts};
use crate::address::{Address, PAGE};
use crate::views::{EventList, GenerationList, GenerationRow, NetList, NetRow};
use crate::words;

pub fn generations(view: &GenerationList, frame: Frame) -> Markup {
    frame.around(
        "Generations",
        html! {
            h1 { "Generations" }
            (pager(view.page, frame, Address::Generations))
            section { (generation_table(&view.generations)) }
        },
    )
}

pub fn generation_table(rows: &[GenerationRow]) -> Markup {
    html! {
        table #generations {
            thead { tr { th { "No." } th.text { "Verdict" } th { "Gate Elo" } th { "Games" } th { "Labels" } } }
            @for row in rows {
                tr {
                    td { a.row href=(Address::Generation(row.number).page()) { (row.number) } }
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
            @if rows.is_empty() { "None has begun yet." } @else {
                "A gate stops when it is ahead, so its Elo flatters the winners. Trust the rating."
            }
        }
    }
}

pub fn nets(view: &NetList, frame: Frame) -> Markup {
    frame.around(
        "Nets",
        html! {
            h1 { "Nets" }
            p.lead { "A net can go on from a candidate that was not promoted." }
            (pager(view.page, frame, Address::Nets))
            section {
                @if view.nets.is_empty() { p.note { "There is no net yet." } }
                ol.lineage { @for row in &view.nets { (net(row)) } }
            }
        },
    )
}

fn net(NetRow { net, verdict, rating, is_champion, live_on, is_offered }: &NetRow) -> Markup {
    html! {
        li.champion[*is_champion] {
            p {
                b { (net.id.short()) } " "
                @if net.generation.is_some() { (parts::badge(verdict.as_ref(), Stage::Gate)) " " }
                @if *is_champion { span.badge.current { "champion" } " " }
                @for target in live_on { span.badge.current { "live on " (target) } " " }
                @if let Some(rating) = rating { (words::elo(Some(rating.elo), Some(rating.elo_error))) " Elo" }
            }
            small {
                @match net.generation {
                    Some(number) => a href=(Address::Generation(number).page()) { "Generation " (number) },
                    None => "From outside the run",
                }
                @if let Some(parent) = net.parent { ", from " (parent.short()) }
                " · " (net.shape) ", " (words::bytes(net.bytes))
                @if *is_offered { " · " (parts::net_links(net.id)) } @else if !net.kept { " · pruned" }
            }
        }
    }
}

pub fn events(view: &EventList, frame: Frame) -> Markup {
    frame.around("Events", html! {
        h1 { "Events" }
        p.choices {
            @for (&least, name) in Severity::ALL.iter().zip(["All", "News and trouble", "Trouble", "Errors"]) {
                a href=(Address::Events(least).page()) aria-current=[(least == view.least).then_some("page")] { (name) }
            }
        }
        section {
            @if view.events.is_empty() { p.note { "There are none." } }
            (parts::event_list(&view.events))
        }
    })
}

fn pager(page: u32, frame: Frame, address: fn(u32) -> Address) -> Markup {
    let last = Address::page_of(frame.newest);
    html! {
        @if last > 1 {
            p.choices {
                @for other in (1..=last).rev() {
                    a href=(address(other).page()) aria-current=[(other == page).then_some("page")] {
                        ((other - 1) * PAGE + 1) "–" ((other * PAGE).min(frame.newest))
                    }
                }
            }
        }
    }
}
