//! What all pages have around their content.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use yonabe_storage::Severity;
use yonabe_web::App;

use crate::address::Address;
use crate::assets::{SCRIPT, STYLE, STYLE_TEXT};
use crate::language::Language;

/// Pages show text from engines, so they may run and fetch only our own files, whatever it says.
const POLICY: &str =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'";

#[derive(Clone, Copy)]
pub struct Frame {
    pub address: Address,
    pub language: Language,
    /// The number of the newest generation.
    pub newest: u32,
    pub newest_night: u32,
    /// Whether a server is behind the page. Without one, it is part of a report.
    pub is_live: bool,
}

impl Frame {
    pub(super) fn around(self, title: &str, content: Markup) -> Markup {
        let (l, page) = (self.language, Address::page_of(self.newest));
        let sections = [
            (l.pick("Nights", "学習履歴"), Address::Nights(Address::page_of(self.newest_night))),
            (l.pick("Generations", "世代"), Address::Generations(page)),
            (l.pick("Nets", "評価関数"), Address::Nets(page)),
            (l.pick("Reviews", "棋譜検討"), Address::Reviews),
            (l.pick("Lines", "戦型"), Address::Lines),
        ];
        html! {
            (DOCTYPE)
            html lang=(l.tag()) {
                head {
                    (head(title))
                    link rel="stylesheet" href=(App::get().name_of("board.css"));
                    link rel="stylesheet" href=(STYLE);
                    script type="module" src=(SCRIPT) {}
                }
                body {
                    nav {
                        a.home href=(Address::Overview.page(l)) { "yonabe" }
                        div {
                            @for (name, address) in sections { a href=(address.page(l)) { (name) } }
                            @if self.is_live {
                                a href=(Address::Events(Severity::Info).page(l)) { (l.pick("Events", "イベント")) }
                                a href="site/" { (l.pick("Site", "サイト")) }
                            }
                        }
                        a #language href=(self.address.page(l.other())) lang=(l.other().tag()) { (l.pick("日本語", "English")) }
                    }
                    main { (content) }
                    footer {
                        a href={ (self.address) ".json" } { (l.pick("This page as JSON", "このページの JSON")) }
                        @if self.is_live { a href="metrics" { (l.pick("Prometheus metrics", "Prometheus メトリクス")) } }
                    }
                }
            }
        }
    }
}

fn head(title: &str) -> Markup {
    html! {
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        meta http-equiv="content-security-policy" content=(POLICY);
        link rel="icon" href="data:,";
        title { (title) " · yonabe" }
    }
}

/// It may be at any depth, so it brings its own style.
pub fn failure(title: &str, message: &str) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head { (head(title)) style { (PreEscaped(STYLE_TEXT)) } }
            body { nav { a.home href="/" { "yonabe" } } h1 { (title) } p.lead { (message) } }
        }
    }
}
