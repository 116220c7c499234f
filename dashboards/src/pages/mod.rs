//! The pages, and the frame that they share.

mod game;
mod generation;
mod lists;
mod matches;
mod overview;
mod parts;
mod probes;
mod reviews;

pub use game::game;
pub use generation::generation;
pub use lists::{events, generations, nets};
use maud::{DOCTYPE, Markup, PreEscaped, html};
pub use overview::{now, overview};
pub use reviews::{review, reviews};
use yonabe_storage::Severity;
use yonabe_web::App;

use crate::address::Address;
use crate::document::ASSETS;

/// Pages show text from engines, so they may run and fetch only our own files, whatever it says.
const POLICY: &str =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'";

#[derive(Clone, Copy)]
pub struct Frame {
    pub address: Option<Address>,
    /// The number of the newest generation.
    pub newest: u32,
    /// Whether a server is behind the page.
    pub is_live: bool,
}

impl Frame {
    fn around(self, title: &str, content: Markup) -> Markup {
        let page = Address::page_of(self.newest);
        let sections = [
            ("Generations", Address::Generations(page)),
            ("Nets", Address::Nets(page)),
            ("Reviews", Address::Reviews),
            ("Events", Address::Events(Severity::Info)),
        ];
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    (head(title))
                    link rel="stylesheet" href=(App::get().name_of("board.css"));
                    link rel="stylesheet" href=(ASSETS[1].0);
                    script type="module" src=(ASSETS[0].0) {}
                }
                body {
                    nav {
                        a.home href=(Address::Overview.page()) { "yonabe" }
                        @for (name, address) in sections { a href=(address.page()) { (name) } }
                        @if self.is_live { a href="site/" { "Site" } }
                    }
                    main { (content) }
                    footer {
                        @if let Some(address) = self.address { a href={ (address) ".json" } { "This page as JSON" } }
                        @if self.is_live { a href="metrics" { "Prometheus metrics" } }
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
            head { (head(title)) style { (PreEscaped(ASSETS[1].1)) } }
            body { nav { a.home href="/" { "yonabe" } } h1 { (title) } p.lead { (message) } }
        }
    }
}
