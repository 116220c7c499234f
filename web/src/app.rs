//! The browser's files, under names that change whenever any of them does.

use std::borrow::Cow;
use std::sync::LazyLock;

macro_rules! assets {
    ($($name:literal)*) => { [$(($name, include_bytes!(concat!("../assets/", $name)).as_slice())),*] };
}

const ASSETS: &[(&str, &[u8])] = &assets! {
    "arguments.js" "arrows.js" "board.css" "board.js" "describe.js" "dialogs.js" "dom.js"
    "download.js" "drag.js" "element.js" "engine.bin" "engine.js" "game.js" "graph.js"
    "handicaps.js" "helper.js" "kif.js" "movelist.js" "notation.js" "offline.js" "opponents.js"
    "page.css" "page.js" "paste.js" "piece.js" "promotion.js" "review.js" "saved.js" "service.js"
    "shogi.js" "sound.js" "storage.js" "threads.bin" "tasks.js" "view.js" "wasm.js" "words.js"
    "worker.js"
};

const PAGE: &str = include_str!("../assets/index.html");
const TYPES: &str = include_str!("../assets/yonabe.d.ts");
const PREFIX: &str = "yonabe-";

/// A file for a static host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its name, with no folder.
    pub name: String,
    /// Its contents.
    pub bytes: Cow<'static, [u8]>,
}

/// The play page and all that it loads, but for the manifest and the weights.
#[derive(Debug)]
pub struct App {
    version: String,
    files: Vec<File>,
}

impl App {
    /// What the page and the entry module contain, so that they can be told from the owner's own.
    pub const MARKS: [&str; 2] = [r#"name="generator" content="yonabe""#, "Written by yonabe."];

    /// The one that this build has.
    pub fn get() -> &'static Self {
        static APP: LazyLock<App> = LazyLock::new(|| {
            let assets = ASSETS.iter().map(|&(_, bytes)| bytes);
            let all: Vec<_> = assets.chain([PAGE, TYPES].map(str::as_bytes)).collect();
            let version = format!("{:.12}", crate::sha256(&all.concat()));
            let app = App { version, files: Vec::new() };
            let file = |&(name, bytes): &(&str, &'static [u8])| File {
                name: app.name_of(name),
                bytes: match str::from_utf8(bytes) {
                    Ok(text) => app.link(text, "./").into_bytes().into(),
                    Err(_) => bytes.into(),
                },
            };
            App { files: ASSETS.iter().map(file).collect(), ..app }
        });
        &APP
    }

    /// The scripts, styles and modules. They never change under their names.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// What `asset`, such as `board.js`, is called among the [`files`](Self::files).
    pub fn name_of(&self, asset: &str) -> String {
        format!("{PREFIX}{}.{asset}", self.version)
    }

    /// Whether `name` could be one of the [`files`](Self::files) of any version.
    pub fn could_have(name: &str) -> bool {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '.';
        name.strip_prefix(PREFIX).is_some_and(|rest| rest.chars().all(is_plain))
    }

    /// The play page. The way from it to the files is `folder`, and to its manifest `manifest`.
    pub fn page(&self, folder: &str, manifest: &str) -> String {
        self.link(PAGE, folder).replace("\"manifest.json\"", &format!("\"{manifest}\""))
    }

    /// The module for other people's pages, which keeps its name from version to version.
    pub fn entry(&self) -> String {
        format!("// {}\nexport * from \"./{}\";\n", Self::MARKS[1], self.name_of("engine.js"))
    }

    /// The names and texts of the files for other people's pages, which keep their names from
    /// version to version.
    pub fn entries(&self) -> [(&'static str, String); 3] {
        let board =
            format!("// {}\nimport \"./{}\";\n", Self::MARKS[1], self.name_of("element.js"));
        [("yonabe.js", self.entry()), ("yonabe-board.js", board), ("yonabe.d.ts", TYPES.into())]
    }

    /// `text`, with each `"./asset"` leading to that file in `folder`.
    pub fn link(&self, text: &str, folder: &str) -> String {
        ASSETS.iter().fold(text.into(), |text, (name, _)| {
            text.replace(&format!("\"./{name}\""), &format!("\"{folder}{}\"", self.name_of(name)))
        })
    }
}

impl File {
    /// What a host should say that it is.
    pub fn content_type(name: &str) -> &'static str {
        match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("json") => "application/json",
            Some("svg") => "image/svg+xml",
            Some("ts") => "text/plain; charset=utf-8",
            Some("wasm") => "application/wasm",
            _ => "application/octet-stream",
        }
    }
}
