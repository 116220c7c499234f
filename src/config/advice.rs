//! Pointing at what is wrong in the file, and guessing what was meant.

use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Config;

/// The number of the line that sets `key`, which may have dots in it, or else of the nearest table.
pub(super) fn line_of(text: &str, key: &str) -> Option<usize> {
    let root = DeTable::parse(text).ok()?.into_inner();
    let mut names = key.split('.');
    let mut value = root.get(names.next()?)?;
    for name in names {
        match value.get_ref().get(name) {
            Some(inner) => value = inner,
            None if value.get_ref().is_array() => break,
            None => return None,
        }
    }
    Some(line_at(text, value.span().start))
}

/// The number of the line that has the byte at `offset`.
fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// The line of the first Windows path in double quotes, and what to write there. TOML refuses
/// `"C:\shogi"`, and finds a tab and a line break in `"D:\tanuki\nn.bin"`.
pub(super) fn misread_path(text: &str) -> Option<(usize, String)> {
    let number = faulty_lines(text).min()?;
    let mut lines: Vec<_> = text.lines().collect();
    let line = lines.get_mut(number - 1)?;
    let is_path = line.split('"').skip(1).step_by(2).any(|quoted| quoted.contains('\\'));
    let mended = line.trim().replace('"', "'");
    *line = &mended;
    // A line that is wrong in single quotes too has some other fault, which TOML explains better.
    let is_mended = faulty_lines(&lines.join("\n")).all(|faulty| faulty != number);
    (is_path && is_mended).then_some((number, mended))
}

/// The lines that TOML refuses, and the first on which it finds a control character.
fn faulty_lines(text: &str) -> impl Iterator<Item = usize> {
    let (root, errors) = DeTable::parse_recoverable(text);
    let control = root.get_ref().values().filter_map(|it| escaped_control(text, it)).min();
    let refused = errors.into_iter().filter_map(|error| Some(error.span()?.start));
    refused.chain(control).map(|offset| line_at(text, offset))
}

/// Where the first string in `value` is whose escapes make a control character.
fn escaped_control(text: &str, value: &Spanned<DeValue>) -> Option<usize> {
    match value.get_ref() {
        DeValue::Table(table) => table.values().filter_map(|it| escaped_control(text, it)).min(),
        DeValue::Array(items) => items.iter().find_map(|it| escaped_control(text, it)),
        DeValue::String(string) => {
            let source = text.get(value.span())?;
            let is_escaped = |c: char| c.is_control() && !source.contains(c);
            string.contains(is_escaped).then_some(value.span().start)
        }
        _ => None,
    }
}

/// A guess at the key that was meant, if `error` is of an unknown one.
pub(super) fn guess(error: &toml::de::Error) -> Option<String> {
    // Serde has no other way of saying which keys would have done.
    let mut quoted = error.message().strip_prefix("unknown field `")?.split('`').step_by(2);
    let unknown = quoted.next()?;
    let plain = unknown.to_lowercase().replace('-', "_");
    let nearest = quoted.map(|known| (strsim::damerau_levenshtein(&plain, known), known)).min();
    let is_near = |&(distance, known): &(usize, &str)| distance <= known.len().div_ceil(3);
    let misspelt = nearest.filter(is_near).map(|(_, known)| format!("did you mean `{known}`?"));
    misspelt.or_else(|| Some(format!("`{unknown}` belongs {}", home_of(unknown)?)))
}

fn home_of(key: &str) -> Option<String> {
    let Ok(Value::Object(tables)) = serde_json::to_value(Config::default()) else { return None };
    if tables.contains_key(key) {
        return Some("at the top, before any table".into());
    }
    let homes = tables.iter().filter(|(_, table)| table.get(key).is_some());
    homes.map(|(name, _)| format!("under [{name}]")).reduce(|all, one| format!("{all} or {one}"))
}
