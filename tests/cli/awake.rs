//! Keeping the machine awake, with scripts in the place of logind's and GNOME's clients.

use crate::daemon::QUICK;
use crate::steering::window;
use crate::support::{Folder, Process, wait_until};

const LOGIND: &str = "systemd-inhibit";
const GNOME: &str = "gnome-session-inhibit";

/// Like the real clients, they run their last three arguments, and last as long as those do.
fn with_clients() -> Folder {
    let folder = Folder::new();
    for client in [LOGIND, GNOME] {
        folder.mock(client, &format!("echo \"$*\" >>{client}.log; shift $(($# - 3)); \"$@\""));
    }
    folder
}

fn daemon(folder: &Folder, desktop: &str) -> Process {
    folder.daemon_with(&[("PATH", &folder.mocked_path()), ("XDG_CURRENT_DESKTOP", desktop)], "")
}

fn holds(folder: &Folder, client: &str) -> bool {
    let command = |process: &std::path::PathBuf| std::fs::read(process.join("cmdline")).ok();
    folder
        .processes()
        .iter()
        .filter_map(command)
        .any(|it| String::from_utf8_lossy(&it).contains(client))
}

fn await_sleep(folder: &Folder) {
    wait_until("the machine may sleep", || !holds(folder, LOGIND) && !holds(folder, GNOME));
}

fn await_awake(folder: &Folder) {
    wait_until("the machine is kept awake", || holds(folder, LOGIND));
}

#[test]
fn the_machine_is_kept_awake_only_while_there_is_work() {
    let folder = with_clients();
    let daemon = daemon(&folder, "ubuntu:GNOME");
    assert!(holds(&folder, LOGIND) && holds(&folder, GNOME));
    assert!(folder.read("systemd-inhibit.log").starts_with(b"--what=sleep --mode=block"));

    folder.run("pause");
    await_sleep(&folder);
    folder.run("resume");
    await_awake(&folder);
    for settings in [window(3), "stay_awake = false".into()] {
        folder.configure(&settings);
        await_sleep(&folder);
        folder.configure("");
        await_awake(&folder);
    }
    drop(daemon);
    await_sleep(&folder);
}

#[test]
fn the_wait_for_a_retry_does_not_let_it_sleep() {
    let folder = with_clients();
    folder.configure("train.command = 'false'");
    let _daemon = daemon(&folder, "KDE");
    folder.await_event("retry 2 of");
    let requests = String::from_utf8(folder.read("systemd-inhibit.log")).unwrap();
    assert_eq!(requests.lines().count(), 1);
    assert!(!folder.path("gnome-session-inhibit.log").exists());
}

#[test]
fn doctor_tries_it_and_a_refusal_does_not_stop_the_work() {
    let folder = with_clients();
    let output =
        |words: &str| folder.command(words).env("PATH", folder.mocked_path()).output().unwrap();
    // A missing teacher spares us the trials that follow.
    let finding = || {
        let report = String::from_utf8(output("doctor --teacher ./none").stdout).unwrap();
        report.lines().find(|line| line.contains(" sleep ")).unwrap().to_owned()
    };
    assert!(finding().starts_with("ok") && finding().contains("is kept awake"));
    folder.configure(&window(3));
    assert!(finding().contains("not woken"));

    folder.configure("");
    folder.mock(LOGIND, "echo 'Failed to inhibit: Access denied' >&2; exit 1");
    assert!(finding().starts_with("warning") && finding().ends_with("Access denied"));
    let run = output(&format!("{QUICK}|--generations|0"));
    assert!(run.status.success() && String::from_utf8_lossy(&run.stderr).contains("Access denied"));

    folder.configure("stay_awake = false");
    assert!(finding().starts_with("ok") && finding().contains("is off"));
}
