//! Nights, generations, nets and events.

use maud::{Markup, html};
use yonabe_storage::{Night, OWN_SITE, Severity, Stage};

use super::frame::Frame;
use super::parts;
use crate::address::{Address, PAGE};
use crate::explain::night;
use crate::language::{Language, say};
use crate::numbers::{self, NONE};
use crate::views::lists::{EventList, GenerationList, GenerationRow, NetList, NetRow, NightList};

pub fn nights(view: &NightList, frame: Frame) -> Markup {
    let l = frame.language;
    let title = l.pick("Nights", "学習履歴");
    frame.around(title, html! {
        h1 { (title) }
        p.lead { (l.pick(
            "A night is a window of the schedule, or one start if there is none. Its gain is from direct games between its last champion and its first.",
            "スケジュールの時間帯ひとつ（スケジュールがなければ起動1回）を「夜」と数えます。伸びは、その夜の最後と最初のチャンピオンの直接対局で測ります。",
        )) }
        (pager(l, view.page, frame.newest_night, Address::Nights))
        section {
            @if view.nights.is_empty() { p.note { (l.pick("None has begun yet.", "まだありません。")) } }
            @else { (night_table(l, &view.nights)) }
        }
    })
}

pub fn night_table(l: Language, nights: &[Night]) -> Markup {
    html! {
        table #nights {
            thead { tr {
                th { (l.pick("Begun", "開始")) } th { (l.pick("Promoted", "昇格")) } th { (l.pick("Elo gained", "Elo の伸び")) }
            } }
            @for night in nights { (night_row(l, night)) }
        }
    }
}

fn night_row(l: Language, night: &Night) -> Markup {
    let Night { first_generation, generations, promotions, .. } = night;
    let last = first_generation + generations - 1;
    let targets: Vec<_> = night.went_live.keys().filter(|name| *name != OWN_SITE).collect();
    let names = night::quoted(l, &targets);
    html! {
        tr {
            td {
                (parts::time(night.started))
                @if !targets.is_empty() { small.below { (say!(l, "went live on {names}", "{names}に公開")) } }
            }
            td {
                @if *generations == 0 { (NONE) } @else {
                    a href={ (Address::Generations(Address::page_of(last)).page(l)) "#generation-" (last) } {
                        (say!(l, "{promotions} of {generations}", "{promotions} / {generations}"))
                    }
                }
            }
            td { (night::gain(l, night)) }
        }
    }
}

pub fn generations(view: &GenerationList, frame: Frame) -> Markup {
    let l = frame.language;
    let title = l.pick("Generations", "世代");
    frame.around(title, html! {
        h1 { (title) }
        (pager(l, view.page, frame.newest, Address::Generations))
        section {
            @if view.generations.is_empty() { p.note { (l.pick("None has begun yet.", "まだありません。")) } }
            @else { (generation_table(l, &view.generations)) }
        }
    })
}

pub fn generation_table(l: Language, rows: &[GenerationRow]) -> Markup {
    html! {
        table #generations {
            thead { tr {
                th { (l.pick("No.", "世代")) } th.text { (l.pick("Verdict", "判定")) } th { (l.pick("Gate Elo", "昇格戦の Elo")) }
                th { (l.pick("Games", "対局数")) } th.roomy { (l.pick("Labels", "ラベル数")) }
            } }
            @for row in rows {
                tr id={ "generation-" (row.number) } {
                    td { a.row href=(Address::Generation(row.number).page(l)) { (row.number) } }
                    td.text.finding {
                        (parts::badge(l, row.verdict.as_ref(), row.stage))
                        @if let Some(finding) = row.finding { " " small { (finding.label(l)) } }
                    }
                    @if let Some(gate) = &row.gate {
                        td { (numbers::elo(gate.elo, gate.elo_error)) }
                        td { (numbers::count(numbers::games_in(gate))) }
                    } @else {
                        td { (NONE) } td { (NONE) }
                    }
                    td.roomy { (numbers::count(row.counts.labels())) }
                }
            }
        }
        p.note { (l.pick(
            "A gate stops when it is ahead, so its Elo flatters the winners. Trust the nights' gains.",
            "昇格戦は差がついた時点で打ち切るため、勝者の Elo は高めに出ます。夜ごとの伸びのほうが正確です。",
        )) }
    }
}

pub fn nets(view: &NetList, frame: Frame) -> Markup {
    let l = frame.language;
    let title = l.pick("Nets", "評価関数");
    frame.around(title, html! {
        h1 { (title) }
        p.lead { (l.pick(
            "A net can go on from a candidate that was not promoted. Ratings are over the run's start.",
            "昇格しなかった候補から学習を続けることもあります。Elo は開始時を 0 とした値です。",
        )) }
        (pager(l, view.page, frame.newest, Address::Nets))
        section {
            @if view.nets.is_empty() { p.note { (l.pick("There is no net yet.", "まだありません。")) } }
            ol.lineage { @for row in &view.nets { (net(l, row)) } }
        }
    })
}

fn net(l: Language, row: &NetRow) -> Markup {
    let NetRow { net, verdict, rating, is_champion, live_on, is_offered } = row;
    html! {
        li.champion[*is_champion] {
            p {
                b { (net.id.short()) } " "
                @if net.generation.is_some() { (parts::badge(l, verdict.as_ref(), Stage::Gate)) " " }
                @if *is_champion { span.badge.current { (l.pick("champion", "チャンピオン")) } " " }
                @for target in live_on {
                    span.badge.current {
                        @if target == OWN_SITE { (l.pick("on the run's own site", "ローカルのサイト")) }
                        @else { (say!(l, "live on {target}", "{target} で公開中")) }
                    } " "
                }
                @if let Some(rating) = rating.as_ref().filter(|_| net.generation.is_some()) {
                    (numbers::elo(Some(rating.elo), Some(rating.elo_error))) "\u{a0}Elo"
                }
            }
            small {
                @match net.generation {
                    Some(number) => (parts::generation_link(l, number)),
                    None => (l.pick("From outside the run", "外部の評価関数")),
                }
                @if let Some(parent) = net.parent.map(|it| it.short()) { (say!(l, ", from {parent}", "（{parent} から）")) }
                " · " (net.shape) ", " (numbers::bytes(net.bytes))
                @if *is_offered { " · " (parts::net_links(l, net.id)) } @else if !net.kept { " · " (l.pick("pruned", "削除済み")) }
            }
        }
    }
}

pub fn events(view: &EventList, frame: Frame) -> Markup {
    let l = frame.language;
    let title = l.pick("Events", "イベント");
    let names = l.pick(
        ["All", "News and trouble", "Trouble", "Errors"],
        ["すべて", "お知らせ以上", "警告以上", "エラー"],
    );
    frame.around(title, html! {
        h1 { (title) }
        p.lead { (l.pick(
            "What has happened, as it was logged. What is wrong now is on the overview.",
            "これまでの記録です（本文はログと同じ英語です）。いま起きている問題は概要に表示されます。",
        )) }
        p.choices {
            @for (&least, name) in Severity::ALL.iter().zip(names) {
                a href=(Address::Events(least).page(l)) aria-current=[(least == view.least).then_some("page")] { (name) }
            }
        }
        section {
            @if view.events.is_empty() { p.note { (l.pick("There are none.", "該当するものはありません。")) } }
            (parts::event_list(l, &view.events))
        }
    })
}

fn pager(l: Language, page: u32, newest: u32, address: fn(u32) -> Address) -> Markup {
    let last = Address::page_of(newest);
    html! {
        @if last > 1 {
            p.choices {
                @for other in (1..=last).rev() {
                    a href=(address(other).page(l)) aria-current=[(other == page).then_some("page")] {
                        ((other - 1) * PAGE + 1) "–" ((other * PAGE).min(newest))
                    }
                }
            }
        }
    }
}
