//! The pages, and the frame that they share. Links are relative, so any prefix may serve them.

mod generation;
mod matches;
mod overview;
mod parts;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use generation::generation;
pub use overview::overview;

struct Frame<'a> {
    title: &'a str,
    /// The way from this page to the overview.
    root: &'a str,
    /// The same data as JSON.
    json: Option<String>,
    /// Whether the browser reloads the page by itself.
    reloads: bool,
}

impl Frame<'_> {
    fn around(self, content: Markup) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    @if self.reloads { meta http-equiv="refresh" content="30"; }
                    link rel="icon" href="data:,";
                    title { (self.title) " · yonabe" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    nav {
                        a.home href=(self.root) { "yonabe" }
                        a href={ (self.root) "site/" } { "Site" }
                        @if let Some(json) = self.json { a href=(json) { "JSON" } }
                    }
                    main { (content) }
                }
            }
        }
    }
}

pub fn failure(title: &str, message: &str) -> Markup {
    let frame = Frame { title, root: "/", json: None, reloads: false };
    frame.around(html! { header { h1 { (title) } p.lead { (message) } } })
}
