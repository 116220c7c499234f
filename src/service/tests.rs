//! The managers' programs are stood in for, so that all three are tested on every system.

use std::cell::RefCell;

use anyhow::ensure;
use tempfile::TempDir;

use super::*;

/// A system whose programs do nothing, or fail if their command has one of the `refused` words.
struct Mock {
    home: TempDir,
    refused: RefCell<Vec<&'static str>>,
    heard: RefCell<Vec<String>>,
}

impl Mock {
    fn refusing(words: &[&'static str]) -> Self {
        Self {
            home: TempDir::new().unwrap(),
            refused: words.to_vec().into(),
            heard: RefCell::default(),
        }
    }

    fn with<T>(&self, manager: &str, act: impl FnOnce(&Installation) -> T) -> T {
        let home = self.home.path();
        let manager: Box<dyn Manager> = match manager {
            "systemd" => Box::new(Systemd::new(home)),
            "launchd" => Box::new(Launchd::new(home)),
            _ => Box::new(TaskScheduler::new(home, r"PC\太郎".into())),
        };
        let file = manager.file().to_string_lossy().into_owned();
        let tool = |program: &str, arguments: &[&str]| {
            let command = format!("{program} {}", arguments.join(" ")).replace(&file, "FILE");
            let is_refused = self.refused.borrow().iter().any(|word| command.contains(word));
            self.heard.borrow_mut().push(command);
            ensure!(!is_refused, "it was refused");
            Ok("501".to_owned())
        };
        act(&Installation { manager, record: home.join("record"), tool: &tool })
    }

    /// The text of the file, once it is installed.
    fn install(&self, manager: &str, service: &Service) -> Result<String, String> {
        let installed = self.with(manager, |it| it.install(service).map(|_| it.file().to_owned()));
        Ok(fs::read_to_string(installed.map_err(|error| format!("{error:#}"))?).unwrap())
    }
}

fn service(dir: &str) -> Service {
    Service {
        program: "/my tools/yonabe".into(),
        dir: dir.into(),
        here: "/100% here".into(),
        environment: vec![("TOKEN".into(), r#"a"b\c<$d"#.into())],
    }
}

#[test]
fn a_unit_takes_every_character_as_it_is() {
    let unit = Mock::refusing(&[]).install("systemd", &service("/将棋 $HOME %h")).unwrap();
    for line in [
        r#"ExecStart=":/my tools/yonabe" run --dir "/将棋 $HOME %%h""#,
        "WorkingDirectory=/100%% here",
        r#"Environment="TOKEN=a\"b\\c<$d""#,
    ] {
        assert!(unit.lines().any(|it| it == line), "{line} is not in {unit}");
    }
}

#[test]
fn an_agent_is_not_throttled_and_replaces_one_that_is_loaded() {
    let mock = Mock::refusing(&["xattr"]);
    let agent = mock.install("launchd", &service("/将 & co")).unwrap();
    assert!(agent.contains("<key>ProcessType</key>\n  <string>Interactive</string>"), "{agent}");
    assert!(agent.contains("<string>/&#23558; &#38; co</string>") && agent.contains("c&#60;$d"));
    let mut heard = mock.heard.take();
    heard.retain(|command| command.starts_with("launchctl boot"));
    assert_eq!(heard, ["launchctl bootout gui/501/yonabe", "launchctl bootstrap gui/501 FILE"]);
}

#[test]
fn a_quarantined_program_is_refused_with_the_remedy() {
    let error = Mock::refusing(&[]).install("launchd", &service("/run")).unwrap_err();
    assert!(error.contains("xattr -d com.apple.quarantine"), "{error}");
}

#[test]
fn a_task_is_the_users_own_and_has_no_time_limit() {
    let mock = Mock::refusing(&[]);
    let task = mock.install("schtasks", &service(r"D:\")).unwrap();
    for part in [
        r#"<Arguments>run --no-console --dir "D:\\"</Arguments>"#,
        "<LogonTrigger>\n      <UserId>PC\\&#22826;&#37070;</UserId>",
        "<ExecutionTimeLimit>PT0S<",
    ] {
        assert!(task.contains(part), "{part} is not in {task}");
    }
    assert!(task.is_ascii() && !task.contains("TOKEN"));
    mock.with("schtasks", |it| it.uninstall()).unwrap();
    assert_eq!(
        mock.heard.take(),
        [
            "schtasks /Create /F /TN yonabe /XML FILE",
            "schtasks /Run /TN yonabe",
            "schtasks /Query /TN yonabe",
            "schtasks /Delete /F /TN yonabe",
        ]
    );
}

#[test]
fn a_failure_leaves_the_service_as_it_was() {
    for (manager, start) in [("systemd", "restart"), ("launchd", "bootstrap"), ("schtasks", "/Run")]
    {
        let mock = Mock::refusing(&["xattr", start]);
        let file = || mock.with(manager, |it| fs::read_to_string(it.file()).ok());
        assert!(mock.install(manager, &service("/run")).unwrap_err().contains("it was refused"));
        assert_eq!(file(), None);

        mock.refused.replace(vec!["xattr"]);
        let installed = mock.install(manager, &service("/run")).unwrap();
        mock.refused.replace(vec!["xattr", start]);
        let moved = Service { program: "/moved".into(), ..service("/run") };
        assert!(mock.install(manager, &moved).is_err());
        let error = mock.install(manager, &service("/other")).unwrap_err();
        assert!(error.contains("already starts the run in /run"), "{error}");
        assert_eq!(file(), Some(installed));
    }
}

#[test]
fn a_service_that_the_user_has_removed_from_its_manager_is_uninstalled_too() {
    for manager in ["launchd", "schtasks"] {
        let mock = Mock::refusing(&["xattr", "print", "/Query", "bootout", "/Delete"]);
        mock.install(manager, &service("/run")).unwrap();
        assert!(mock.with(manager, |it| it.uninstall().is_ok() && !it.file().exists()));
    }
}

#[test]
fn a_line_break_cannot_add_to_the_file() {
    let error = Mock::refusing(&[]).install("systemd", &service("/a\nb")).unwrap_err();
    assert!(error.contains("the run's path has a line break"), "{error}");
}
