//! A game of self-play, or of a match.

use maud::{Markup, html};
use yonabe_records::Source;

use super::frame::Frame;
use super::parts;
use super::viewer::{Row, Viewer, usi};
use crate::explain::game::{Role, ending, occasion};
use crate::language::{Language, say};
use crate::numbers::{self, NONE};
use crate::views::game::{GameView, MoveRow};

pub fn game(view: &GameView, frame: Frame) -> Markup {
    let l = frame.language;
    let (names, occasion) = (view.roles.each_ref().map(|it| it.name(l)), occasion(l, view.purpose));
    let first_mover = usize::from(view.sfen.contains(" w "));
    let rows = view.moves.iter().zip(&view.record.moves).zip(first_mover..);
    let viewer = Viewer {
        sfen: &view.sfen,
        lines: names,
        opening_move: 0,
        highlights: html! {},
        headings: html! {
            th.text { (l.pick("Move", "指し手")) } th { (l.pick("Score", "評価値")) } th { (l.pick("Depth", "深さ")) }
            th { (l.pick("Nodes", "ノード")) } th.roomy { "ms" }
        },
        rows: rows.map(|((it, played), ply)| row(l, it, played.source, ply % 2)).collect(),
        ending: &ending(l, &view.record.ending, &view.roles),
    };
    let [black, white] = &view.players;
    frame.around(occasion, html! {
        h1.players {
            @if view.roles == Role::SIDES { (l.pick("The champion against itself", "チャンピオンの自己対局")) } @else {
                span.first { "▲" (names[0]) } (l.pick(" against ", " 対 ")) span.second { "△" (names[1]) }
            }
        }
        (viewer.render(l))
        p.lead {
            (parts::generation_link(l, view.generation)) " · " (occasion) " · "
            (say!(l, "Black was {black}, and White {white}", "先手 {black}、後手 {white}")) " · "
            a href={ (frame.address) ".kifu" } download { (l.pick("Download KIF", "棋譜を保存 (KIF)")) }
        }
    })
}

/// `side` is 0 for Black.
fn row(l: Language, row: &MoveRow, source: Source, side: usize) -> Row<'_> {
    let japanese = match source {
        Source::Opening => "指定手順",
        Source::Random => "ランダム",
        Source::Book => "定跡",
        Source::Search => "探索",
        Source::Unsearched => "探索なし",
        Source::Imported => "取り込み",
    };
    Row {
        usi: &row.usi,
        scores: [0, 1].map(|line| row.score.filter(|_| line == side)),
        choices: None,
        is_blunder: false,
        cells: html! {
            td.text { (usi(&row.usi)) }
            @if let Some(score) = row.score {
                td.(["first", "second"][side]) { (numbers::score(l, score)) } td { (row.depth) } td { (numbers::count(row.nodes)) }
                td.roomy { @if row.milliseconds > 0.0 { (format!("{:.1}", row.milliseconds)) } @else { (NONE) } }
            } @else {
                td.note colspan="4" { (l.pick(row.source, japanese)) }
            }
        },
    }
}
