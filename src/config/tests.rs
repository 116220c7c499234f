use super::*;

fn load(text: &str) -> Result<Config, String> {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(Config::path(dir.path()), text).unwrap();
    ConfigFile::new(dir.path(), Overrides::default()).load().map_err(|error| format!("{error:#}"))
}

/// The template with the `#` taken off the lines that start with one of `markers`.
fn uncommented(markers: &[&str]) -> Config {
    let line = |line: &'static str| {
        markers.iter().find_map(|marker| line.strip_prefix(marker)).unwrap_or(line)
    };
    load(&TEMPLATE.lines().map(line).collect::<Vec<_>>().join("\n")).unwrap()
}

#[test]
fn the_template_shows_the_defaults() {
    assert_eq!(uncommented(&[]), Config::default());
    assert_eq!(uncommented(&["# "]), Config::default());
}

#[test]
fn the_template_shows_every_key() {
    let json = serde_json::to_value(uncommented(&["# ", "#e.g. "])).unwrap();
    for (name, value) in json.as_object().unwrap() {
        let keys = value.as_object().map_or(vec![(name, value)], |table| table.iter().collect());
        for (key, value) in keys {
            let shown =
                TEMPLATE.contains(&format!(" {key} = ")) || TEMPLATE.contains(&format!(".{key}]]"));
            assert!(shown && !value.is_null(), "{name}: {key}");
        }
    }
}

#[test]
fn a_file_from_windows_is_read_and_a_tilde_is_the_home_folder() {
    let config = load("\u{feff}[gate]\r\nopenings = '~/将棋 定跡/a.sfen'\r\n").unwrap();
    assert_eq!(
        config.gate.openings,
        std::env::home_dir().map(|home| home.join("将棋 定跡/a.sfen"))
    );
}

#[test]
fn a_windows_path_in_double_quotes_is_refused_with_the_line_to_write() {
    for path in [r"C:\Users\me\a.exe", r"D:\tanuki\nn.bin", r"C:\将棋 ソフト\", r"\\nas\shogi"]
    {
        let both = format!("[teacher]\r\ncommand = \"{path}\"\r\noptions = [\"EvalDir={path}\"]");
        let error = load(&both).unwrap_err();
        assert!(
            error.contains("line 2") && error.ends_with(&format!("command = '{path}'")),
            "{error}"
        );

        let error = load(&both.replacen('"', "'", 2)).unwrap_err();
        assert!(error.ends_with(&format!("options = ['EvalDir={path}']")), "{error}");
        assert_eq!(load(&both.replace('"', "'")).unwrap().teacher.command.unwrap(), path);
    }
}

#[test]
fn escapes_that_are_meant_are_left_alone() {
    let config = load(r#"teacher.command = "\"C:\\new engine.exe\" \u5c06""#).unwrap();
    assert_eq!(config.teacher.command.unwrap(), r#""C:\new engine.exe" 将"#);
    let error = load(r#"teacher.command "C:\\a.exe""#).unwrap_err();
    assert!(!error.contains("single quotes"), "{error}");
}

#[test]
fn an_unknown_key_gets_its_line_and_a_guess() {
    for (line, guess) in [
        ("[gate]\nnode = 5", "did you mean `nodes`?"),
        ("[disk]\nMin-Free = 5", "did you mean `min_free`?"),
        ("\n[teachre]", "did you mean `teacher`?"),
        ("[gate]\nlearning_rate = 0.1", "`learning_rate` belongs under [train]"),
        ("[disk]\nthreads = 2", "`threads` belongs at the top, before any table"),
        ("[disk]\ncolour = 2", "expected `budget` or `min_free`"),
    ] {
        let error = load(line).unwrap_err();
        assert!(error.contains("line 2") && error.ends_with(guess), "{error}");
    }
}

#[test]
fn an_impossible_value_gets_its_line() {
    for (text, cause) in [
        ("\u{feff}[train]\r\ndecided_share = 1.5", "`train.decided_share` must be from 0 to 1"),
        ("\nselfplay.nodes = 0", "`selfplay.nodes` must be from 1 to"),
        ("\nthreads = 0", "nonzero"),
        ("[disk]\nbudget = 20", "at least \"50 MB\""),
        ("[disk]\nbudget = 'plenty'", "expected a size"),
        ("[schedule]\nzone = 'Mars/Olympus'", "no time zone"),
        ("[schedule]\nwindows = [{ start = '23:00', end = '7pm' }]", "five cron fields"),
        ("threads = 2\nteacher = { command = 'a', options = ['Threads=3'] }", "no more threads"),
        ("\n[[gate.anchors]]\nname = 'a'\ncommand = 'a'\nnodes = 0", "`gate.anchors.nodes`"),
    ] {
        let error = load(text).unwrap_err();
        assert!(error.contains("line 2") && error.contains(cause), "{error}");
    }
}

#[test]
fn teachers_share_the_threads() {
    let config = load("threads = 7\n[teacher]\ncommand = 'a'\noptions = ['threads=3']").unwrap();
    assert_eq!(config.teachers(), 2);
}
