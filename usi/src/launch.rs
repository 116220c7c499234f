//! From the command that a user wrote to a program, its arguments and a working directory.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Problem;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Launch {
    program: PathBuf,
    arguments: Vec<PathBuf>,
    pub directory: PathBuf,
}

impl Launch {
    /// Reads `command` as one path if there is such a file, and otherwise as words.
    ///
    /// A program given by its path runs in its own folder, as under a GUI, since engines look for
    /// their nets there. It stays in `here` if an argument names a file relative to `here`.
    pub fn parse(command: &str, here: &Path) -> Result<Self, Problem> {
        let whole = expand_home(command.trim());
        let (program, arguments) = if here.join(&whole).is_file() {
            (here.join(whole), Vec::new())
        } else {
            let mut words = split_words(command)?.into_iter().map(expand_home);
            let empty = || Problem::Launch("the command is empty".into());
            (words.next().ok_or_else(empty)?, words.collect())
        };
        if program.components().count() < 2 {
            return Ok(Self { program, arguments, directory: here.into() });
        }
        let program = here.join(program);
        let needs_here = arguments.iter().any(|a| a.is_relative() && here.join(a).is_file());
        let directory = program.parent().filter(|_| !needs_here).unwrap_or(here).into();
        Ok(Self { program, arguments, directory })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(&self.directory);
        command
    }

    /// Says why the program could not be run, and what to try.
    pub fn explain(&self, error: &io::Error) -> Problem {
        let advice = match error.kind() {
            _ if self.program.is_dir() => "give the engine's program, not its folder",
            io::ErrorKind::NotFound if self.program.is_relative() => {
                "it is not on PATH, so give its full path"
            }
            io::ErrorKind::NotFound if !self.program.exists() => {
                "check the path, and quote it if it has spaces and arguments follow"
            }
            io::ErrorKind::PermissionDenied => "make it executable (chmod +x)",
            _ => "check that it was built for this system",
        };
        Problem::Launch(format!("{}: {error}; {advice}", self.program.display()))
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
fn split_words(command: &str) -> Result<Vec<String>, Problem> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    for c in command.chars() {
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
    if let Some(open) = quote {
        return Err(Problem::Launch(format!("there is no such file, and a {open} is not closed")));
    }
    words.extend(word);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launch(program: impl Into<PathBuf>, arguments: &[&str], directory: &Path) -> Launch {
        let arguments = arguments.iter().map(PathBuf::from).collect();
        Launch { program: program.into(), arguments, directory: directory.into() }
    }

    #[test]
    fn a_path_runs_in_its_own_folder_unless_an_argument_needs_ours() {
        let here = tempfile::tempdir().unwrap();
        let folder = here.path().join("将棋 engines");
        let program = folder.join("やねうら王 9");
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(&program, "").unwrap();
        std::fs::write(here.path().join("a.ini"), "").unwrap();

        let parse = |command| Launch::parse(command, here.path()).unwrap();
        assert_eq!(parse("将棋 engines/やねうら王 9"), launch(&program, &[], &folder));
        assert_eq!(parse("'将棋 engines/やねうら王 9' -v"), launch(&program, &["-v"], &folder));
        assert_eq!(
            parse("'将棋 engines/やねうら王 9' a.ini"),
            launch(&program, &["a.ini"], here.path())
        );
    }

    #[test]
    fn a_bare_name_is_left_to_path_and_runs_here() {
        let here = Path::new("/nowhere");
        let parsed = Launch::parse(r#" wine "C:\my engine.exe" '' "#, here);
        assert_eq!(parsed, Ok(launch("wine", &[r"C:\my engine.exe", ""], here)));
    }

    #[test]
    fn a_leading_tilde_is_the_home_folder() {
        assert_eq!(expand_home("~/engine"), std::env::home_dir().unwrap().join("engine"));
        assert_eq!(expand_home("~engine"), Path::new("~engine"));
    }

    #[test]
    fn an_empty_command_or_an_open_quote_is_refused() {
        for command in ["", "  ", "engine 'open"] {
            assert!(Launch::parse(command, Path::new("/nowhere")).is_err(), "{command:?}");
        }
    }
}
