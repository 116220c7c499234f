//! A command as a user writes it. No shell is involved.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A program and its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandLine {
    /// A bare name, for `PATH` to find, or a path.
    pub program: PathBuf,
    /// With `~` expanded.
    pub arguments: Vec<PathBuf>,
}

/// Why some text is not a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandLineError {
    /// It has no word.
    #[error("the command is empty")]
    Empty,
    /// It ends inside quotes.
    #[error("there is no such file, and a {0} is not closed")]
    OpenQuote(char),
}

impl CommandLine {
    /// `program`, with no arguments.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), arguments: Vec::new() }
    }

    /// Reads `text` as one path if there is such a file, and otherwise as words. A relative path
    /// to the program starts from `here`.
    pub fn parse(text: &str, here: &Path) -> Result<Self, CommandLineError> {
        let whole = here.join(expand_home(text.trim()));
        if whole.is_file() {
            return Ok(Self::new(whole));
        }
        let mut words = split_words(text)?.into_iter().map(expand_home);
        let program = words.next().ok_or(CommandLineError::Empty)?;
        let is_path = program.components().count() > 1;
        let program = if is_path { here.join(program) } else { program };
        Ok(Self { program, arguments: words.collect() })
    }

    /// The program's file, if there is one that can be run.
    pub fn find(&self) -> Option<PathBuf> {
        which::which(&self.program).ok()
    }

    /// The command, to be run in `directory`.
    pub fn command(&self, directory: &Path) -> Command {
        // Windows itself tries no extension but `.exe`, and so misses the `.cmd` files by which npm
        // and others install their programs.
        let found = cfg!(windows).then(|| self.find()).flatten();
        let mut command = Command::new(found.as_ref().unwrap_or(&self.program));
        command.args(&self.arguments).current_dir(directory);
        command
    }
}

/// `path`, with the home folder in place of a leading `~`.
pub fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// Splits at ASCII spaces outside quotes. A backslash is ordinary, as Windows paths need.
fn split_words(text: &str) -> Result<Vec<String>, CommandLineError> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    for c in text.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            None if c == '"' || c == '\'' => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            None if c.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    quote.map_or(Ok(words), |open| Err(CommandLineError::OpenQuote(open)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leading_tilde_is_the_home_folder() {
        assert_eq!(expand_home("~/engine"), std::env::home_dir().unwrap().join("engine"));
        assert_eq!(expand_home("~engine"), Path::new("~engine"));
    }

    #[test]
    fn an_empty_command_or_an_open_quote_is_refused() {
        for text in ["", "  ", "engine 'open"] {
            assert!(CommandLine::parse(text, Path::new("/nowhere")).is_err(), "{text:?}");
        }
    }
}
