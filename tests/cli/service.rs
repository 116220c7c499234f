//! `yonabe service`, in a home folder of the test's own and with a script for `systemctl`.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::steering::window;
use crate::support::{Folder, wait_until};

const UNIT: &str = "home/.config/systemd/user/yonabe.service";

fn with_manager(script: &str) -> Folder {
    let folder = Folder::new();
    folder.mock("systemctl", &format!("echo \"$*\" >>systemctl.log; {script}"));
    folder
}

fn service(folder: &Folder, words: &str) -> std::process::Command {
    let mut command = folder.command(&format!("service {words}"));
    command.env("HOME", folder.path("home")).env_remove("XDG_CONFIG_HOME");
    command.env("PATH", folder.mocked_path()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn refusal(folder: &Folder, words: &str) -> String {
    let output = service(folder, words).output().unwrap();
    assert!(!output.status.success(), "{words}");
    String::from_utf8(output.stderr).unwrap()
}

fn heard(folder: &Folder) -> String {
    std::fs::read_to_string(folder.path("systemctl.log")).unwrap_or_default()
}

#[test]
fn a_service_is_installed_with_its_secrets_and_uninstalled_without_its_run() {
    let folder = with_manager("");
    let target = "[[publish.targets]]\nname = 'web'\ngit = '${REMOTE}'";
    folder.configure(&format!("{}\n{target}", window(3)));
    let variables = [("REMOTE", "no-such-remote"), ("MINE", "wanted"), ("OTHER", "unwanted")];
    let install = service(&folder, "install --env MINE").envs(variables).spawn().unwrap();
    wait_until("it is told to start", || heard(&folder).contains("restart"));
    let mut daemon = folder.daemon_with(&variables, "");
    let said = String::from_utf8(install.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        said.contains("Daemon w") && said.contains("REMOTE") && !said.contains("no-such"),
        "{said}"
    );

    let unit = String::from_utf8(folder.read(UNIT)).unwrap();
    let start = format!("yonabe\" run --dir \"{}\"", folder.run_dir().display());
    assert!(
        unit.contains(&start) && unit.contains("PATH=") && !unit.contains("unwanted"),
        "{unit}"
    );
    assert!(unit.contains("REMOTE=no-such-remote") && unit.contains("MINE=wanted"), "{unit}");
    assert_eq!(folder.path(UNIT).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    folder.configure(&window(3));
    assert!(refusal(&folder, "install").contains("`yonabe stop` it first"));

    for _ in 0..2 {
        assert!(service(&folder, "uninstall").output().unwrap().status.success());
    }
    assert!(daemon.finish() && !folder.path(UNIT).exists());
    assert_eq!(
        heard(&folder),
        "--user daemon-reload\n--user enable yonabe.service\n--user restart yonabe.service\n\
         --user disable --now yonabe.service\n"
    );
    folder.run("verify");
}

#[test]
fn a_service_that_could_not_work_is_not_installed() {
    let folder = with_manager("echo 'Failed to connect to bus' >&2; exit 1");
    assert!(refusal(&folder, "install").contains("begin with `yonabe init`"));
    folder.configure("thread = 2");
    assert!(refusal(&folder, "install").contains("did you mean `threads`?"));
    folder.configure("publish.webhook = '${YONABE_UNSET}'");
    assert!(refusal(&folder, "install").contains("YONABE_UNSET"));
    folder.configure("");
    assert!(refusal(&folder, "install --env YONABE_UNSET").contains("YONABE_UNSET is not set"));
    assert_eq!(heard(&folder), "");
    assert!(refusal(&folder, "install").contains("Failed to connect to bus"));
    assert!(!folder.path(UNIT).exists());
}

#[test]
fn a_unit_that_was_made_by_hand_is_not_replaced() {
    let folder = with_manager("");
    folder.configure("");
    folder.write(UNIT, "mine");
    assert!(refusal(&folder, "install").contains("`yonabe service uninstall` removes it"));
    assert_eq!(folder.read(UNIT), b"mine");
}
