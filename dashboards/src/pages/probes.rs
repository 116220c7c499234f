//! A candidate against its teacher.

use maud::{Markup, html};
use yonabe_engine::{Centipawns, Score};
use yonabe_storage::{Comparison, Mistake, Probe};

use super::parts;
use crate::chart;
use crate::explain::probe::{Reading, SPREAD, TEACHERS_SPREAD};
use crate::language::{Language, say};
use crate::numbers::{self, centipawns};

/// Below this share of the teacher's spread, a net is going flat.
const HEALTHY: f64 = 0.8;

pub fn table(l: Language, probes: &[Probe]) -> Markup {
    let rows = |can_veto: bool| {
        html! {
            table.probes {
                @for probe in probes.iter().filter(|it| can_veto == (it.limit.is_some() || !it.passed)) {
                    @let Reading { question, value, limit } = Reading::of(l, probe);
                    tr {
                        td { (question) }
                        td {
                            (value)
                            @if !probe.passed { " " span.badge.failed { (l.pick("failed", "不合格")) } }
                            @else if can_veto { " " span.badge.passed { (l.pick("passed", "合格")) } }
                            @if let Some(limit) = limit { small.below { (say!(l, "limit {limit}", "基準 {limit}")) } }
                        }
                    }
                }
            }
        }
    };
    html! {
        @if !probes.is_empty() {
            section #probes {
                h2 { (l.pick("Probes", "診断")) }
                p.note { (l.pick(
                    "Before it plays, the candidate is compared with its teacher on positions that it was not trained on. \
                     A probe can rule it out, and never promotes it. A pawn is 100 cp.",
                    "対局の前に、学習に使っていない局面で候補と教師を比べます。診断で却下されることはあっても、\
                     昇格することはありません。歩1枚が 100 cp です。",
                )) }
                (rows(true))
                details { summary { (l.pick("Probes that only measure", "参考値")) } (rows(false)) }
            }
        }
    }
}

pub fn saturation(l: Language, probes: &[Probe], comparison: Option<&Comparison>) -> Markup {
    let value =
        |name: &str| probes.iter().find(|it| it.name == name).map(|it| centipawns(it.value));
    let spreads = value(SPREAD).zip(value(TEACHERS_SPREAD));
    let pairs = comparison.iter().flat_map(|it| &it.scores);
    let scores: Vec<_> = pairs.map(|pair| pair.map(|it| centipawns(it.into()))).collect();
    let axes = l.pick(["Candidate (cp)", "Teacher (cp)"], ["候補 (cp)", "教師 (cp)"]);
    html! {
        @if spreads.is_some() || !scores.is_empty() {
            section {
                h2 { (l.pick("Candidate against teacher", "候補と教師の評価値")) }
                @if !scores.is_empty() { (chart::scatter(axes, &scores)) }
                @if let Some((net, teacher)) = spreads {
                    table {
                        thead { tr { th colspan="3" { (l.pick("How far apart moves score in won positions", "大差の局面での、指し手ごとの評価値のばらつき")) } } }
                        @for (name, spread) in axes.iter().zip([net, teacher]) {
                            tr { td { (name) } td.wide { (parts::bar(spread, net.max(teacher))) } td { (format!("{spread:.0}")) } }
                        }
                    }
                    p {
                        @if net >= HEALTHY * teacher { span.badge.passed { (l.pick("not saturated", "飽和なし")) } }
                        @else { span.badge.undecided { (l.pick("flatter than its teacher", "教師より平坦")) } }
                    }
                } @else {
                    p.note { (l.pick("Too few won positions were held out to measure saturation.", "大差の局面が少なく、飽和は測れませんでした。")) }
                }
            }
        }
    }
}

pub fn mistakes(l: Language, worst: &[Mistake]) -> Markup {
    let score = |stored| numbers::score(l, Centipawns::from(Score::eval(stored)).0);
    html! {
        @if !worst.is_empty() {
            section.broad {
                h2 { (l.pick("Where the candidate is most wrong", "候補の評価が最も外れた局面")) }
                (parts::needs_a_server(l))
                div.positions {
                    @for Mistake { sfen, teacher, net } in worst {
                        @let side = if sfen.contains(" w ") { l.pick("White", "後手") } else { l.pick("Black", "先手") };
                        @let (net, teacher) = (score(*net), score(*teacher));
                        figure {
                            div.position data-sfen=(sfen) {}
                            figcaption {
                                (say!(l, "For {side}, who moves: candidate {net}, teacher {teacher}", "手番の{side}から見て、候補 {net}、教師 {teacher}"))
                                code { (sfen) }
                            }
                        }
                    }
                }
            }
        }
    }
}
