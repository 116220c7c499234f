//! The one viewer of games and reviews. `viewer.js` draws the board and the graph from the rows.

use maud::{Markup, html};

use super::parts;
use crate::language::Language;

pub struct Viewer<'a> {
    pub sfen: &'a str,
    /// The names of the graph's two lines.
    pub lines: [&'a str; 2],
    /// The move that it opens on, if the address names none.
    pub opening_move: usize,
    /// Links to moves that stand out.
    pub highlights: Markup,
    /// The headings after that of the moves' numbers.
    pub headings: Markup,
    pub rows: Vec<Row<'a>>,
    pub ending: &'a str,
}

pub struct Row<'a> {
    pub usi: &'a str,
    /// Its points on the graph's two lines, in centipawns for Black. Its cells show the same.
    pub scores: [Option<i32>; 2],
    /// The teacher's and the engine's choices. With them, the board is shown before the move.
    pub choices: Option<[&'a str; 2]>,
    pub is_blunder: bool,
    pub cells: Markup,
}

/// The script rewrites it in the page's notation.
pub fn usi(text: &str) -> Markup {
    html! { span.usi { (text) } }
}

impl Viewer<'_> {
    pub fn render(self, l: Language) -> Markup {
        let buttons = [
            ("first", "|‹", l.pick("Start (Home)", "最初へ (Home)")),
            ("back", "‹", l.pick("Back (←)", "1手戻る (←)")),
            ("forward", "›", l.pick("Forward (→)", "1手進む (→)")),
            ("last", "›|", l.pick("End (End)", "最後へ (End)")),
            ("flip", "⇅", l.pick("Flip the board (F)", "盤面反転 (F)")),
        ];
        html! {
            (parts::needs_a_server(l))
            div #viewer data-sfen=(self.sfen) data-opening-move=(self.opening_move) {
                div {
                    div #board {}
                    div.controls {
                        @for (id, face, label) in buttons { button id=(id) type="button" title=(label) aria-label=(label) { (face) } }
                    }
                }
                section {
                    (self.highlights)
                    div #graph role="img" aria-label=(l.pick("The scores, move by move", "評価値の推移")) {
                        svg.first {} svg.second {}
                        small.top { (l.pick("Black leads", "先手有利")) } small.bottom { (l.pick("White leads", "後手有利")) }
                    }
                    p.legend {
                        span.first { "━ " (self.lines[0]) } span.second { "━ " (self.lines[1]) }
                        span { (l.pick("cp for Black, by move", "先手から見た cp／手数")) }
                    }
                    div.moves {
                        table {
                            thead { tr { th { (l.pick("No.", "手数")) } (self.headings) } }
                            tbody {
                                tr { td {} td.text colspan="9" { (l.pick("Start", "開始局面")) } }
                                @for (number, row) in (1..).zip(self.rows) {
                                    tr.blunder[row.is_blunder] data-move=(row.usi) data-first=[row.scores[0]] data-second=[row.scores[1]]
                                        data-choices=[row.choices.map(|it| it.join(" "))] {
                                        td { (number) } (row.cells)
                                    }
                                }
                                tr { td {} td.text.finding colspan="9" { (self.ending) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
