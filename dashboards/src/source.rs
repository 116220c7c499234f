//! The run, as much of it as the reader may see.

use serde_json::Value;
use yonabe_storage::{Catalogue, Event, Generation, Result};

/// A report has the games and nets of this many of the last generations, to stay small.
const RECENT: u32 = 10;
/// Settings that name programs or files of the user's.
const PRIVATE_KEYS: [&str; 3] = ["command", "openings", "options"];
const HIDDEN: &str = "[hidden]";

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub catalogue: &'a Catalogue,
    /// Whether this is for a report, which anybody may read.
    pub is_public: bool,
    /// The number of the newest generation, or 0.
    pub newest: u32,
}

impl<'a> Source<'a> {
    pub fn new(catalogue: &'a Catalogue, is_public: bool) -> Result<Self> {
        let newest = catalogue.generations_until(u32::MAX, 1)?.pop().map_or(0, |it| it.number);
        Ok(Self { catalogue, is_public, newest })
    }

    /// Whether the games and the net of a generation are on offer, if the run still has them.
    pub fn has_files_of(&self, generation: u32) -> bool {
        !self.is_public || generation + RECENT > self.newest
    }

    /// Makes text that came from an error or an engine fit for the reader.
    pub fn screen(&self, text: &mut String) {
        if self.is_public {
            *text = without_paths(text);
        }
    }

    pub fn screen_settings(&self, settings: &mut Value) {
        match settings {
            Value::String(text) => self.screen(text),
            Value::Array(values) => values.iter_mut().for_each(|it| self.screen_settings(it)),
            Value::Object(table) if self.is_public => {
                for (key, value) in table {
                    if PRIVATE_KEYS.contains(&key.as_str()) && !value.is_null() {
                        *value = HIDDEN.into();
                    }
                    self.screen_settings(value);
                }
            }
            _ => {}
        }
    }

    pub fn screen_generation(&self, mut generation: Generation) -> Generation {
        self.screen_settings(&mut generation.settings);
        generation.verdict.iter_mut().for_each(|verdict| self.screen(&mut verdict.reason));
        generation
    }

    pub fn screen_events(&self, mut events: Vec<Event>) -> Vec<Event> {
        events.iter_mut().for_each(|event| self.screen(&mut event.message));
        events
    }
}

/// The first line, since the others quote programs, less what looks like a path or an address. A
/// path may have spaces, so all goes from the first such word to the last.
fn without_paths(text: &str) -> String {
    let words: Vec<_> = text.lines().next().unwrap_or("").split(' ').collect();
    let is_telling = |word: &&str| word.contains(['/', '\\', '@']);
    match words.iter().position(is_telling).zip(words.iter().rposition(is_telling)) {
        Some((first, last)) => [&words[..first], &[HIDDEN], &words[last + 1..]].concat().join(" "),
        None => words.join(" "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_addresses_and_quoted_output_are_hidden() {
        for (text, shown) in [
            ("cannot read /home/me/My Big Nets/a.bin: gone", "cannot read [hidden] gone"),
            (r"C:\Users\me\engine.exe exited", "[hidden] exited"),
            ("git push to me@host:site failed\n  | password", "git push to [hidden] failed"),
            ("it passed (+10 =0 -3)", "it passed (+10 =0 -3)"),
        ] {
            assert_eq!(without_paths(text), shown);
        }
    }
}
