//! Pointing at what is wrong in the file, and guessing what was meant.

use serde_json::Value;
use toml::de::DeTable;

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
    Some(text[..value.span().start].matches('\n').count() + 1)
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
