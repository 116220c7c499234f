//! The user's own games, with the engine's opinion of each move beside the teacher's.

use maud::{Markup, html};
use yonabe_storage::{Mark, Opinion, ReviewEntry, ReviewedMove};

use super::{Frame, parts};
use crate::address::Address;
use crate::views::ReviewList;
use crate::words::{self, NONE};

pub fn reviews(view: &ReviewList, frame: Frame) -> Markup {
    frame.around("Reviews", html! {
        h1 { "Reviews" }
        p.lead {
            "Hand over a game with " code { "yonabe review" } ", or leave it in the run's " code { "inbox" }
            ". Later generations learn from its blunders, and their probes show how well."
        }
        section {
            @if view.reviews.is_empty() { p.note { "No game has been reviewed yet." } } @else {
                table {
                    thead { tr { th { "Game" } th { "Moves" } th { "Blunders" } } }
                    @for row in &view.reviews {
                        tr {
                            td {
                                a.row href=(Address::Review(row.id).page()) { (row.file) }
                                small { (parts::time(row.time)) " · " (row.ending) }
                            }
                            td { (row.moves) }
                            td { (row.blunders) }
                        }
                    }
                }
            }
        }
    })
}

pub fn review(ReviewEntry { id, time, review }: &ReviewEntry, frame: Frame) -> Markup {
    let [black, white] = review.players.each_ref().map(|it| if it.is_empty() { "?" } else { it });
    let first = usize::from(review.sfen.contains(" w "));
    frame.around(&format!("Review {id}"), html! {
        h1 { (black) " against " (white) }
        p.lead {
            (review.file) ", reviewed " (parts::time(*time)) ". " (review.moves.len()) " moves: " (review.ending)
            ". The engine had net " (review.net.short()) ", and the teacher was " (review.teacher)
            ". The run learns from " (words::plural(review.blunders.len() as u64, "blunder")) "."
        }
        div #replay.review data-sfen=(review.sfen) {
            (parts::board(review.moves.len()))
            section {
                h2 { span.black { "The engine's" } " and " span.white { "the teacher's" } " evaluation, for Black" }
                div.graphs { svg.black {} svg.white {} }
                div.moves {
                    table {
                        thead { tr {
                            th { "Move" }
                            @for who in ["Engine", "Teacher"] { th.text { (who) } th { "Score" } th { "Spread" } }
                            th { "ms" }
                        } }
                        tbody {
                            @for (ply, row) in review.moves.iter().enumerate() {
                                (turn(ply + 1, row, if (first + ply) % 2 == 0 { 1 } else { -1 }))
                            }
                        }
                    }
                }
            }
        }
    })
}

/// `sign` turns the mover's scores into Black's.
fn turn(number: usize, row: &ReviewedMove, sign: i32) -> Markup {
    let badge = |mark: Mark, loss: Option<f64>| {
        html! {
            @if row.marks.contains(&mark) {
                br; span.badge.failed[mark != Mark::Book] {
                    (mark.name()) @if let Some(loss) = loss { (format!(" −{:.0}%", 100.0 * loss)) }
                }
            }
        }
    };
    let figures = |opinion: &Opinion, note: Markup| {
        html! {
            td { (words::score(sign * opinion.cp)) }
            td { (opinion.spread.map_or(NONE.into(), |it| it.to_string())) (note) }
        }
    };
    let (ours, theirs) = (sign * row.engine.cp, row.teacher.as_ref().map(|it| sign * it.cp));
    html! {
        tr data-move=(row.played) data-score=(ours) data-teacher=[theirs] {
            td { (number) " " span.usi { (row.played) } (badge(Mark::GameBlunder, row.played_loss)) }
            td.text {
                span.usi { (row.engine.choice) } (badge(Mark::Blunder, row.engine_loss)) (badge(Mark::Book, None))
            }
            (figures(&row.engine, badge(Mark::Saturated, None)))
            @if let Some(teacher) = &row.teacher {
                td.text { span.usi { (teacher.choice) } } (figures(teacher, html! {}))
            } @else {
                td.note colspan="3" { "no answer" }
            }
            td { (row.milliseconds) }
        }
    }
}
