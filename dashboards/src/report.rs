//! The dashboards as static files: the front page, and all that it leads to.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use yonabe_stage::files::{FileError, write_atomically};
use yonabe_storage::{Catalogue, Error as StorageError};

use crate::address::Address;
use crate::assets::{self, asset};
use crate::document::{self, document};
use crate::language::Language;
use crate::source::{Reader, Source};

/// Lists a report's files, so that the next can tell them from the owner's.
const LIST: &str = "yonabe-report.txt";

/// Why no report was written. The message includes its cause.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// The folder has other things in it.
    #[error("{} is neither empty nor an earlier report; choose another folder", .0.display())]
    Occupied(PathBuf),
    /// The run could not be read, or a file not written.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// A game could not be written as KIF.
    #[error(transparent)]
    Notation(#[from] yonabe_records::NotationError),
}

impl From<document::Error> for ReportError {
    fn from(error: document::Error) -> Self {
        match error {
            document::Error::Storage(error) => error.into(),
            document::Error::Notation(error) => error.into(),
        }
    }
}

/// Writes a report into `folder`, in place of any that is there, and says how many files it has.
/// It has no path, command, name of a person or output of a program.
pub fn write_report(catalogue: &Catalogue, folder: &Path) -> Result<usize, ReportError> {
    let list = folder.join(LIST);
    let old = match fs::read_to_string(&list) {
        Ok(names) => names,
        Err(_) if fs::read_dir(folder).is_ok_and(|mut it| it.next().is_some()) => {
            return Err(ReportError::Occupied(folder.into()));
        }
        Err(_) => write_atomically(&list, b"").map(|()| String::new())?,
    };

    let source = Source::new(catalogue, Reader::Anybody)?;
    let mut waiting: Vec<_> = assets::names().collect();
    waiting.push(Address::Overview.page(Language::English));
    let mut names: BTreeSet<_> = waiting.iter().cloned().collect();
    while let Some(name) = waiting.pop() {
        let found =
            asset(&name).map_or_else(|| document(source, &name), |bytes| Ok(Some(bytes)))?;
        let Some(bytes) = found else { continue };
        if name.ends_with(".html") {
            waiting.extend(
                links(&String::from_utf8_lossy(&bytes)).filter(|link| names.insert(link.clone())),
            );
        }
        // A net's manifest, and not its page, names the weights.
        let weights = name.strip_prefix("net-").and_then(|it| it.strip_suffix(".json"));
        waiting.extend(
            weights.map(|id| format!("net-{id}.nnue")).filter(|it| names.insert(it.clone())),
        );
        let path = folder.join(&name);
        if fs::read(&path).ok().as_ref() != Some(&bytes) {
            fs::write(&path, bytes).map_err(StorageError::io("write", &path))?;
        }
    }

    for name in old.lines().filter(|name| is_name(name) && !names.contains(*name)) {
        // One that has gone already is as good, and one that stays does no harm.
        let _ = fs::remove_file(folder.join(name));
    }
    write_atomically(
        &list,
        names.iter().map(|name| format!("{name}\n")).collect::<String>().as_bytes(),
    )?;
    Ok(names.len())
}

/// The files that a page names. Text cannot pass for a link, since its quotes are escaped.
fn links(page: &str) -> impl Iterator<Item = String> {
    let values =
        [" href=\"", " src=\""].into_iter().flat_map(|attribute| page.split(attribute).skip(1));
    values
        .filter_map(|rest| rest.split(['"', '#']).next())
        .filter(|link| is_name(link))
        .map(String::from)
}

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with('.')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
}

impl From<FileError> for ReportError {
    fn from(error: FileError) -> Self {
        yonabe_storage::Error::from(error).into()
    }
}
