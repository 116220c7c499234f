//! From the command that a user wrote to a program, its arguments and a working directory.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use yonabe_stage::CommandLine;

use crate::Problem;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Launch {
    line: CommandLine,
    pub directory: PathBuf,
}

impl Launch {
    /// A program given by its path runs in its own folder, as under a GUI, since engines look for
    /// their nets there. It stays in `here` if an argument names a file relative to `here`.
    pub fn parse(command: &str, here: &Path) -> Result<Self, Problem> {
        let line = CommandLine::parse(command, here)
            .map_err(|error| Problem::Launch(error.to_string()))?;
        let needs_here = line.arguments.iter().any(|a| a.is_relative() && here.join(a).is_file());
        let own = line.program.parent().filter(|folder| !folder.as_os_str().is_empty());
        Ok(Self { directory: own.filter(|_| !needs_here).unwrap_or(here).into(), line })
    }

    pub fn command(&self) -> Command {
        self.line.command(&self.directory)
    }

    /// Says why the program could not be run, and what to try.
    pub fn explain(&self, error: &io::Error) -> Problem {
        let program = &self.line.program;
        let advice = match error.kind() {
            _ if program.is_dir() => "give the engine's program, not its folder",
            io::ErrorKind::NotFound if program.is_relative() => {
                "it is not on PATH, so give its full path"
            }
            io::ErrorKind::NotFound if !program.exists() => {
                "check the path, and quote it if it has spaces and arguments follow"
            }
            io::ErrorKind::PermissionDenied => "make it executable (chmod +x)",
            _ => "check that it was built for this system",
        };
        Problem::Launch(format!("{}: {error}; {advice}", program.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launch(program: impl Into<PathBuf>, arguments: &[&str], directory: &Path) -> Launch {
        let arguments = arguments.iter().map(PathBuf::from).collect();
        Launch {
            line: CommandLine { program: program.into(), arguments },
            directory: directory.into(),
        }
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
}
