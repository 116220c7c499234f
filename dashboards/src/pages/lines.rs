//! The opening lines, and each one's way from weak to fixed.

use maud::{Markup, html};
use yonabe_storage::{Estimate, Line, LineScore, LineState, Stage, Standing};

use super::frame::Frame;
use super::parts::{self, prose};
use crate::address::Address;
use crate::explain::game::Role;
use crate::explain::line;
use crate::language::{Language, say};
use crate::numbers::{self, NONE, count};
use crate::views::lines::{CandidateRow, LineList, LineView};

pub fn lines(view: &LineList, frame: Frame) -> Markup {
    let l = frame.language;
    let title = l.pick("Lines", "戦型");
    frame.around(title, html! {
        h1 { (title) }
        p.lead { (prose(l.pick(
            "Name an opening that beats your engine with `yonabe line add`, or leave the lost game in the run's `inbox`. \
             The run also looks for weak lines by itself.",
            "エンジンが苦手な序盤を `yonabe line add` で登録するか、負けた棋譜を `inbox` に置いてください。\
             弱点の自動探索も行います。",
        ))) }
        section {
            @if view.lines.is_empty() { p.note { (l.pick("There are none yet.", "まだありません。")) } }
            (list(l, view.lines.iter().rev()))
        }
    })
}

/// Each with its state and its latest score.
pub fn list<'a>(l: Language, lines: impl Iterator<Item = &'a Line>) -> Markup {
    html! {
        ul #lines {
            @for it in lines {
                li {
                    a href=(Address::Line(it.id).page(l)) { (line::name(l, it)) } " " (badge(l, it))
                    @if let Some(evidence) = line::evidence(l, it) { " " small { (evidence) } }
                }
            }
        }
    }
}

fn badge(l: Language, it: &Line) -> Markup {
    let tone = match it.state {
        LineState::Weak => "failed",
        LineState::Better => "undecided",
        LineState::Fixed => "passed",
        LineState::Proposed | LineState::Cleared | LineState::Shelved => "",
    };
    html! { span.badge.(tone) { (line::status(l, it)) } }
}

pub fn line(LineView { line: it, candidates }: &LineView, frame: Frame) -> Markup {
    let (l, title) = (frame.language, line::name(frame.language, it));
    let side = Role::Side(it.side.color());
    let (side, moves) = (side.name(l), it.moves.moves().len());
    frame.around(&title, html! {
        header {
            h1 { (title) " " (badge(l, it)) }
            p.lead.reason { (prose(&line::meaning(l, it))) }
            p.lead {
                @match it.review {
                    Some(review) => a href=(Address::Review(review).page(l)) { (line::origin(l, it.origin)) },
                    None => (line::origin(l, it.origin)),
                }
                " · " (parts::time(it.added)) " · " (line::defence(l, it.defence))
            }
        }
        div.cards {
            section {
                h2 { (say!(l, "After move {moves}; the engine is {side}", "{moves}手目の局面（エンジンは{side}）")) }
                (parts::needs_a_server(l))
                div.positions #line { figure {
                    div.position data-sfen=(it.moves.position()) {}
                    figcaption { code { (it.moves) } }
                } }
            }
            (scores(l, &it.scores))
            (tests(l, candidates))
        }
    })
}

fn scores(l: Language, scores: &[LineScore]) -> Markup {
    let points = |it: Estimate| {
        html! {
            (format!("{:.1}", 100.0 * it.value).replace('-', "−")) small.below { (format!("±\u{a0}{:.1}", 100.0 * it.error)) }
        }
    };
    html! {
        section #scores {
            h2 { (l.pick("Each champion's score", "チャンピオンごとの成績")) }
            @if scores.is_empty() { p.note { (l.pick("It has not been measured yet.", "まだ測定していません。")) } } @else {
                table {
                    thead { tr {
                        th { (l.pick("Champion", "チャンピオン")) } th { "Elo" }
                        th { (l.pick("Slide", "低下")) } th { (l.pick("Elsewhere", "ほかの序盤")) }
                    } }
                    @for score in scores.iter().rev() {
                        tr {
                            td { @match score.generation {
                                0 => (l.pick("The run's start", "開始時")),
                                number => (parts::generation_link(l, number)),
                            } }
                            td { @match score.elo {
                                Some(Estimate { value, error }) => {
                                    (numbers::elo(Some(value), Some(error)))
                                    small.below { (numbers::plural(l, score.games, "game", "局")) }
                                }
                                None => (NONE),
                            } }
                            td { (points(score.slide)) } td { (points(score.usual)) }
                        }
                    }
                }
                p.note { (l.pick(
                    "Elo is over the first champion here, in games from starts that no net was trained on. A slide is the \
                     points of win rate that the champion loses to the teacher in its next eight moves.",
                    "Elo は、学習に使っていない開始局面から、この表の最初のチャンピオンと対局して測ります。\
                     「低下」は、教師と8手ずつ指す間に失った勝率（ポイント）です。",
                )) }
            }
        }
    }
}

fn tests(l: Language, candidates: &[CandidateRow]) -> Markup {
    let result = |standing: &Standing| {
        html! {
            (numbers::elo(standing.elo, standing.elo_error)) small.below { (count(numbers::games_in(standing))) (l.pick(" games", " 局")) }
        }
    };
    html! {
        @if !candidates.is_empty() {
            section.broad #candidates {
                h2 { (l.pick("Candidates that were tested in it", "この戦型で検定した候補")) }
                table {
                    thead { tr {
                        th { (l.pick("No.", "世代")) } th.text { (l.pick("Verdict", "判定")) }
                        th { (l.pick("Elo here", "この戦型の Elo")) } th { (l.pick("In general", "全体の Elo")) }
                    } }
                    @for row in candidates {
                        tr {
                            td { a.row href=(Address::Generation(row.generation).page(l)) { (row.generation) } }
                            td.text.finding {
                                (parts::badge(l, row.verdict.as_ref(), Stage::Gate))
                                @if let Some(finding) = row.finding { " " small { (finding.label(l)) } }
                            }
                            td { (result(&row.in_line)) }
                            td { @match &row.in_general { Some(standing) => (result(standing)), None => (NONE) } }
                        }
                    }
                }
            }
        }
    }
}
