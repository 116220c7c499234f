//! The scripts and styles.

use yonabe_web::App;

pub const SCRIPT: &str = "dashboards.js";
pub const STYLE: &str = "dashboards.css";
pub const STYLE_TEXT: &str = include_str!("../assets/style.css");

/// The dashboards' own files, beside those of the [`App`].
const OWN: [(&str, &str); 3] = [
    (SCRIPT, include_str!("../assets/dashboards.js")),
    ("viewer.js", include_str!("../assets/viewer.js")),
    (STYLE, STYLE_TEXT),
];

pub fn names() -> impl Iterator<Item = String> {
    let apps = App::get().files().iter().map(|file| file.name.clone());
    OWN.iter().map(|(name, _)| name.to_string()).chain(apps)
}

pub fn asset(name: &str) -> Option<Vec<u8>> {
    let app = App::get();
    // Imports are written as they are found in the repository, for the scripts' checkers.
    let own =
        |text: &str| app.link(&text.replace("\"../../web/assets/", "\"./"), "./").into_bytes();
    let ours = OWN.iter().find(|asset| asset.0 == name).map(|(_, text)| own(text));
    ours.or_else(|| Some(app.files().iter().find(|file| file.name == name)?.bytes.to_vec()))
}
