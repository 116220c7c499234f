//! What a new user meets first.

use crate::support::{YONABE, isolated};

fn explanation(locale: &str) -> String {
    let output = isolated(YONABE).env("LC_ALL", locale).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn with_no_arguments_it_explains_itself() {
    let said = explanation("C");
    assert!(
        ["yonabe init", "yonabe run", "yonabe-usi"].iter().all(|it| said.contains(it)),
        "{said}"
    );
    #[cfg(unix)]
    assert!(said.contains("overnight") && explanation("ja_JP.UTF-8").contains("評価関数"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs util-linux's script"]
fn init_asks_at_a_terminal_and_writes_nothing_unless_it_gets_its_answers() {
    use std::process::Stdio;

    let folder = crate::support::Folder::new();
    let init = |flags: &str, answers: &str| {
        folder.write("answers", answers);
        let mut script = isolated("script");
        script.args([
            "--quiet",
            "--return",
            "--command",
            &format!("\"$YONABE\" init {flags}"),
            "screen",
        ]);
        script.env("YONABE", YONABE).current_dir(folder.path("")).stdout(Stdio::null());
        script
            .stdin(std::fs::File::open(folder.path("answers")).unwrap())
            .status()
            .unwrap()
            .success()
    };
    assert!(!init("", "none\n\u{4}") && !folder.run_dir().exists());

    assert!(init("", "none\n\n1\nwww\n"));
    let log = folder.run("run --quick --listen off --generations 0");
    assert!(log.contains("on 1 threads") && folder.path("www/index.html").exists(), "{log}");

    assert!(init("--defaults --dir other", ""));
    assert_eq!(folder.read("other/yonabe.toml"), include_bytes!("../../src/config/template.toml"));
}
