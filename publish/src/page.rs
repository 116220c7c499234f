//! `index.html`.

use maud::{DOCTYPE, html};

use crate::LiveNet;

const STYLE: &str = ":root { color-scheme: light dark } code { overflow-wrap: anywhere } \
    body { font: 1rem/1.6 system-ui, sans-serif; max-width: 36rem; \
    margin: 3rem auto; padding: 0 1rem }";

pub(crate) fn render(net: &LiveNet) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { "yonabe: net " (net.id.short()) }
                style { (STYLE) }
            }
            body {
                h1 { "Net " (net.id.short()) " is live" }
                p {
                    "A " (net.shape) " shogi net, "
                    @match net.generation {
                        0 => "the one that this run started from.",
                        number => { "trained in generation " (number) "." }
                    }
                }
                p {
                    a href=(net.file) download { "Download its weights" }
                    " (" (net.bytes) " bytes), "
                    "or read the " a href="manifest.json" { "manifest" } "."
                }
                p { "SHA-256: " code { (net.sha256) } }
            }
        }
    };
    page.into_string()
}
