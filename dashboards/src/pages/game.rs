//! A game, to be replayed. The script draws the board and the graph from the table's rows.

use maud::{Markup, html};

use super::{Frame, parts};
use crate::address::Address;
use crate::views::GameView;
use crate::words::{self, NONE};

pub fn game(view: &GameView, frame: Frame) -> Markup {
    let [black, white] = &view.players;
    let kif = frame.address.map(|address| format!("{address}.kifu"));
    frame.around("A game", html! {
        h1 { span.black { (black) } " against " span.white { (white) } }
        p.lead {
            "From the " (view.occasion) " of "
            a href=(Address::Generation(view.generation).page()) { "generation " (view.generation) }
            ", with the first as Black. " (view.moves.len()) " moves: " (view.ending) ". "
            a href=[kif] download { "Download KIF" }
        }
        div #replay data-sfen=(view.sfen) {
            (parts::board(view.moves.len()))
            section {
                h2 { "Each side's evaluation, for Black" }
                div.graphs { svg.black {} svg.white {} }
                div.moves {
                    table {
                        thead { tr { th { "Move" } th { "Score" } th { "Depth" } th { "Nodes" } th { "ms" } } }
                        tbody {
                            @for (number, row) in (1..).zip(&view.moves) {
                                tr data-move=(row.usi) data-score=[row.score] {
                                    td { (number) " " span.usi { (row.usi) } }
                                    @if let Some(score) = row.score {
                                        td { (words::score(score)) } td { (row.depth) } td { (words::count(row.nodes)) }
                                        td { @if row.milliseconds > 0.0 { (format!("{:.1}", row.milliseconds)) } @else { (NONE) } }
                                    } @else {
                                        td.note colspan="4" { (row.source) }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    })
}
