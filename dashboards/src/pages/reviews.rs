//! The user's own games, with the engine's opinion of each move beside the teacher's.

use maud::{Markup, html};
use yonabe_storage::{EngineSide, Mark, Opinion, Review, ReviewEntry, ReviewedMove, Slide};

use super::frame::Frame;
use super::parts::{self, prose};
use super::viewer::{Row, Viewer, usi};
use crate::address::Address;
use crate::explain::game::{Role, ending, parse_ending};
use crate::explain::line;
use crate::language::{Language, say};
use crate::numbers::{self, NONE, plural};
use crate::views::reviews::{MarkedMove, ReviewList, ReviewView, blunders, worst_loss};

pub fn reviews(view: &ReviewList, frame: Frame) -> Markup {
    let l = frame.language;
    let title = l.pick("Reviews", "棋譜検討");
    frame.around(title, html! {
        h1 { (title) }
        p.lead { (prose(l.pick(
            "Hand over a game with `yonabe review`, or leave it in the run's `inbox`. \
             Later generations learn from its blunders, and their probes show how well.",
            "`yonabe review` に棋譜を渡すか、`inbox` に置いてください。\
             以降の世代がその悪手から学び、成果は診断に表示されます。",
        ))) }
        section {
            @if view.reviews.is_empty() { p.note { (l.pick("No game has been reviewed yet.", "検討した棋譜はまだありません。")) } } @else {
                table {
                    thead { tr { th { (l.pick("Game", "棋譜")) } th { (l.pick("Moves", "手数")) } th { (l.pick("Blunders", "悪手")) } } }
                    @for row in &view.reviews {
                        tr {
                            td {
                                a.row href=(Address::Review(row.id).page(l)) { (name(l, row.id, &row.file)) }
                                small { (parts::time(row.time)) " · " (ending(l, &parse_ending(&row.ending), &Role::SIDES)) }
                            }
                            td { (row.moves) }
                            td { (row.marked) }
                        }
                    }
                }
            }
        }
    })
}

/// A report has no file's name.
fn name(l: Language, id: u32, file: &str) -> String {
    if file.is_empty() { say!(l, "Review {id}", "検討 {id}") } else { file.into() }
}

pub fn review(view: &ReviewView, frame: Frame) -> Markup {
    let ReviewEntry { id, time, review } = &view.entry;
    let (l, marked) = (frame.language, blunders(review));
    let [black, white] = [0, 1].map(|side| match review.players[side].as_str() {
        "" => Role::SIDES[side].name(l).to_owned(),
        name => name.into(),
    });
    let [teacher, engine] = l.pick(["Teacher", "Engine"], ["教師", "エンジン"]);
    let signs = if review.sfen.contains(" w ") { [-1, 1] } else { [1, -1] };
    let viewer = Viewer {
        sfen: &review.sfen,
        lines: [engine, teacher],
        opening_move: engines_worst(review, &marked).unwrap_or(0),
        highlights: blunder_list(l, &marked),
        headings: html! {
            th.text.played { (l.pick("Played", "実戦")) } th.text.second { (teacher) } th.text.first { (engine) }
            th.roomy { (l.pick("Spreads", "ばらつき")) } th.roomy { "ms" }
        },
        rows: review
            .moves
            .iter()
            .zip(signs.iter().cycle())
            .map(|(it, &sign)| row(l, it, sign))
            .collect(),
        ending: &ending(l, &parse_ending(&review.ending), &Role::SIDES),
    };
    let (title, net, learnt) =
        (name(l, *id, &review.file), review.net.short(), review.blunders.len());
    frame.around(&title, html! {
        h1.players { "▲" (black) (l.pick(" against ", " 対 ")) "△" (white) }
        (viewer.render(l))
        (course(l, view))
        p.lead {
            (title) " · " (parts::time(*time)) " · " (engine) " " (net)
            @if !review.teacher.is_empty() { " · " (teacher) " " (review.teacher) }
        }
        p.lead {
            (l.pick(
                "The board shows the position before each move. The red arrow is the game's move, the green the teacher's, \
                 and the blue the engine's. A blunder's figure is the chance of winning that it gives away. A spread says \
                 how far apart the teacher, and then the engine, score the moves. ",
                "盤面は各手の直前の局面です。赤の矢印は実戦、緑は教師、青はエンジンの手です。悪手の数値は失った勝率、\
                 ばらつきは指し手ごとの評価値の広がり（教師／エンジン）です。",
            ))
            @if learnt > 0 { (say!(l, "The run learns from {learnt} of the engine's moves.", "エンジンの指し手のうち {learnt} 手を学習に使います。")) }
        }
    })
}

/// The number of the move at which the engine's worst blunder or slide begins.
fn engines_worst(review: &Review, marked: &[MarkedMove]) -> Option<usize> {
    let is_engines = |number: usize| {
        let is_whites = number.is_multiple_of(2) != review.sfen.contains(" w ");
        review.side.is_none_or(|side| is_whites == (side == EngineSide::White))
    };
    let blunders = marked.iter().filter(|it| is_engines(it.number)).map(|it| (it.number, it.loss));
    let slides = review.slides.iter().map(|slide| (slide.moves[0], slide.loss));
    blunders.chain(slides).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number)
}

/// The engine's side, its slides, and the line that they lead to.
fn course(l: Language, ReviewView { entry, line }: &ReviewView) -> Markup {
    let Some(side) = entry.review.side.map(|side| Role::Side(side.color())) else {
        return html! {};
    };
    let side = side.name(l);
    html! {
        p.lead.reason #course {
            (say!(l, "The engine played {side}. ", "エンジンは{side}です。"))
            @for Slide { moves: [first, last], cp, loss } in &entry.review.slides {
                @let ([before, after], loss) = (cp.map(|it| numbers::score(l, it)), lost(*loss));
                a href={ "#" (first) } { (say!(l, "In moves {first} to {last}", "{first}〜{last}手目")) }
                (say!(l, " it slid from {before} to {after} ({loss}). ", "で {before} から {after} まで、じりじりと形勢を損ねました（{loss}）。"))
            }
            @if let Some(id) = *line {
                (l.pick("Its opening is ", "この序盤は ")) a href=(Address::Line(id).page(l)) { (line::number(l, id)) } (l.pick(".", " です。"))
            }
        }
    }
}

fn blunder_list(l: Language, marked: &[MarkedMove]) -> Markup {
    let is_engines = |turn: &ReviewedMove| !turn.marks.contains(&Mark::GameBlunder);
    let count = plural(l, marked.len() as u64, "blunder", "手");
    html! {
        div #blunders {
            b { (say!(l, "{count}", "悪手 {count}")) }
            @for MarkedMove { number, turn, loss } in marked {
                a href={ "#" (number) } { (say!(l, "Move {number}", "{number}手目")) " " (lost(*loss))
                    @if is_engines(turn) { " " small { (l.pick("engine", "エンジン")) } }
                }
            }
        }
    }
}

fn lost(loss: f64) -> String {
    format!("−{:.0}%", 100.0 * loss)
}

/// `sign` turns the mover's scores into Black's.
fn row(l: Language, turn: &ReviewedMove, sign: i32) -> Row<'_> {
    let (has, loss) = (|mark| turn.marks.contains(&mark), worst_loss(turn));
    let opinion = |opinion: &Opinion, is_bad: bool| {
        html! {
            span.failed[is_bad] { @match opinion.choice.as_str() {
                "resign" => (l.pick("resign", "投了")),
                "win" => (l.pick("declare", "入玉宣言")),
                choice => (usi(choice)),
            } }
            small.below { (numbers::score(l, sign * opinion.cp)) }
        }
    };
    let spread =
        |it: Option<&Opinion>| it.and_then(|it| it.spread).map_or(NONE.into(), |it| it.to_string());
    let teacher = turn.teacher.as_ref();
    Row {
        usi: &turn.played,
        scores: [Some(&turn.engine), teacher].map(|it| it.map(|it| sign * it.cp)),
        choices: Some([teacher.map_or("", |it| &it.choice), &turn.engine.choice]),
        is_blunder: loss.is_some(),
        cells: html! {
            td.text {
                span.failed[has(Mark::GameBlunder)] { (usi(&turn.played)) }
                @if let Some(loss) = loss { br; span.badge.failed { (l.pick("blunder ", "悪手 ")) (lost(loss)) } }
                @if has(Mark::Slide) { small.below { (l.pick("slide", "じり貧")) } }
            }
            td.text { @match teacher { Some(it) => (opinion(it, false)), None => small { (l.pick("no answer", "応答なし")) } } }
            td.text {
                (opinion(&turn.engine, has(Mark::Blunder)))
                @if has(Mark::Book) { small.below { (l.pick("book", "定跡")) } }
                @if has(Mark::Saturated) { small.below { (l.pick("saturated", "飽和")) } }
            }
            td.roomy { (spread(teacher)) " / " (spread(Some(&turn.engine))) }
            td.roomy { (turn.milliseconds) }
        },
    }
}
