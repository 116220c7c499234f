//! The run as a whole.

use maud::{Markup, html};
use yonabe_records::EvaluatorId;
use yonabe_storage::{OWN_SITE, Status};

use super::frame::Frame;
use super::{lists, morning, parts, ratings};
use crate::address::Address;
use crate::language::{Language, say};
use crate::numbers::{self, count};
use crate::views::overview::Overview;

pub fn overview(view: &Overview, frame: Frame) -> Markup {
    let l = frame.language;
    frame.around(l.pick("Overview", "概要"), html! {
        (morning::first_screen(view, frame))
        @if let Some(status) = &view.status {
            div.cards {
                @if !view.nights.is_empty() {
                    section { h2 { (l.pick("Latest nights", "最近の学習")) } (lists::night_table(l, &view.nights)) }
                }
                (whole_run(l, view, status))
                (ratings::card(l, view, status, frame.newest))
                @if !view.generations.is_empty() {
                    section.broad { h2 { (l.pick("Latest generations", "最近の世代")) } (lists::generation_table(l, &view.generations)) }
                }
                (parts::stage_times(l, &view.stage_times))
                (throughput(l, view, status))
                (parts::events(l, &view.events))
            }
        }
    })
}

fn whole_run(l: Language, view: &Overview, status: &Status) -> Markup {
    let hours = view.core_hours();
    let mut figures = vec![
        (l.pick("Generations", "世代数"), count(status.generations.into())),
        (l.pick("Promotions", "昇格"), count(status.promotions.into())),
        (l.pick("Core-hours", "コア時間"), format!("{hours:.*}", if hours < 10.0 { 2 } else { 0 })),
    ];
    let rating = view.rating_of(status.run.champion).filter(|_| status.promotions > 0);
    figures.extend(rating.map(|it| {
        (l.pick("Elo gained", "Elo の伸び"), numbers::elo(Some(it.elo), Some(it.elo_error)))
    }));
    let start = match status.run.start {
        EvaluatorId::Handwritten => {
            l.pick("the hand-written evaluation", "手作りの評価関数").into()
        }
        EvaluatorId::Net(id) => id.short(),
    };
    html! {
        section #run {
            h2 { (l.pick("The whole run", "これまでの合計")) }
            (parts::figures(&figures))
            p.note { (l.pick("Begun ", "")) (parts::time(status.run.created)) (say!(l, ", from {start}.", " に {start} から開始。")) }
            @if status.published.is_empty() { p { (l.pick("Nothing is published yet.", "まだ何も公開していません。")) } } @else {
                table {
                    thead { tr { th { (l.pick("Site", "公開先")) } th { (l.pick("Serves", "公開中の評価関数")) } } }
                    @for live in &status.published {
                        tr {
                            td { @if live.target == OWN_SITE { (l.pick("Local", "ローカル")) } @else { (live.target) } }
                            td {
                                @if status.run.champion == live.net.into() { span.badge.current { (l.pick("champion", "チャンピオン")) } }
                                @else { span.badge { (l.pick("not the champion", "チャンピオン以外")) } }
                                " " a href=(Address::Net(live.net).page(l)) { (live.net.short()) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn throughput(l: Language, view: &Overview, status: &Status) -> Markup {
    let mut figures = vec![
        (l.pick("Labels kept", "保存中のラベル"), count(status.positions)),
        (l.pick("On disk", "ディスク使用量"), numbers::bytes(view.disk_bytes)),
        (l.pick("Of that, shards", "うち棋譜とラベル"), numbers::bytes(status.shard_bytes)),
    ];
    if let Some(rates) = &view.throughput {
        let all = [
            (l.pick("Games a second", "対局数／秒"), rates.games),
            (l.pick("Labels a second", "ラベル数／秒"), rates.labels),
            (l.pick("Trained a second", "学習局面／秒"), rates.positions),
        ];
        figures.extend(all.map(|(name, rate)| {
            (name, if rate < 10.0 { numbers::real(rate) } else { count(rate as u64) })
        }));
    }
    html! {
        section {
            h2 { (l.pick("Throughput and disk", "処理速度とディスク")) }
            (parts::figures(&figures))
            @if let Some(teacher) = &status.teacher { p.note { (say!(l, "The teacher is {teacher}.", "教師：{teacher}")) } }
        }
    }
}
