//! Who wrote a file that is found under one of our names.

use yonabe_records::NetId;
use yonabe_web::App;

/// The checksums of the page and the module of release 0.1.0, which do not state their own.
const UNSIGNED: [&str; 2] = ["185db5b1d4cb", "639fa255885b"];
/// How a comment opens and closes.
const HTML: [&str; 2] = ["<!--", "-->"];
const SCRIPT: [&str; 2] = ["/*", "*/"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// We did, so it can be replaced.
    Ours,
    /// We did, and the owner has changed it. It stays.
    Edited,
    /// The owner did. It stays.
    Owner,
    /// It has to be replaced for the site to work, and is copied first.
    Unknown,
}

impl Origin {
    /// Of a file that keeps its name from version to version, and was [`signed`].
    pub(crate) fn of_signed(file: &[u8]) -> Self {
        // An editor, git or FTP may have changed the line ends.
        let text = String::from_utf8_lossy(file).replace('\r', "");
        let text = text.trim_end();
        let body = text.rsplit_once('\n').map_or("", |(body, _)| body);
        let is_intact = |comment| text == with_checksum(body, comment);
        let is_released = UNSIGNED.contains(&checksum(&format!("{text}\n")).as_str());
        if [HTML, SCRIPT].into_iter().any(is_intact) || is_released {
            Self::Ours
        } else if App::MARKS.iter().any(|mark| text.contains(mark)) {
            Self::Edited
        } else {
            Self::Owner
        }
    }

    /// Of a script, style or module that is not as we wrote it. What a crash or a broken upload
    /// leaves is cut short or has zeros, and any other text is an edit.
    pub(crate) fn of_asset(found: &[u8], written: &[u8]) -> Self {
        let is_edit = is_text(written) && is_text(found) && !written.starts_with(found);
        if is_edit { Self::Edited } else { Self::Unknown }
    }

    pub(crate) fn ours_if(is_sound: bool) -> Self {
        if is_sound { Self::Ours } else { Self::Unknown }
    }
}

/// A page or a script, with a last line that states the checksum of the rest.
pub(crate) fn signed(name: &str, text: &str) -> Vec<u8> {
    let comment = if name.ends_with(".html") { HTML } else { SCRIPT };
    (with_checksum(text.replace('\r', "").trim_end(), comment) + "\n").into_bytes()
}

fn with_checksum(body: &str, [open, close]: [&str; 2]) -> String {
    format!(
        "{body}\n{open} Checksum {}: yonabe leaves this file alone once you edit it. {close}",
        checksum(body)
    )
}

/// In any encoding that a page would have.
pub(crate) fn is_text(file: &[u8]) -> bool {
    !file.contains(&0)
}

fn checksum(text: &str) -> String {
    NetId::of(text.as_bytes()).short()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_ours_with_any_line_ends_until_it_is_edited_anywhere() {
        let page = signed("index.html", &App::get().page("./", "manifest.json"));
        let page = String::from_utf8(page).unwrap();
        for (file, origin) in [
            (page.clone(), Origin::Ours),
            (page.replace('\n', "\r\n"), Origin::Ours),
            (page.replace("<title>", "<title>My "), Origin::Edited),
            (format!("{page}<script src=\"mine.js\"></script>"), Origin::Edited),
            ("<h1>Mine</h1>".into(), Origin::Owner),
        ] {
            assert_eq!(Origin::of_signed(file.as_bytes()), origin, "{file}");
        }
    }
}
