//! What only Windows can show. `.ci/windows` runs these under Wine.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;

use windows_sys::Win32::System::Console::{
    CTRL_C_EVENT, ENABLE_EXTENDED_FLAGS, ENABLE_QUICK_EDIT_MODE, GenerateConsoleCtrlEvent,
    GetConsoleMode, SetConsoleCtrlHandler, SetConsoleMode,
};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;
use yonabe_stage::files::write_atomically;

use crate::daemon::QUICK;
use crate::steering::window;
use crate::support::{Folder, Process, YONABE_USI, wait_until};

/// Wine's build is hardly optimised.
const SMALL: &str =
    "selfplay = { nodes = 20, neighbours = 1 }\ngate.nodes = 20\ntrain.reuse = 1.0\n";

/// Opens a file as most programs do: others may read it, but not move or replace it.
fn hold(path: &Path) -> File {
    const FILE_SHARE_READ: u32 = 1;
    File::options().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap()
}

fn get(address: &str, path: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "GET {path} HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.0 200"), "{path}: {answer}");
    answer
}

/// Windows lets nobody write to a program that is running.
fn is_running(program: &Path) -> bool {
    File::options().write(true).open(program).is_err()
}

#[test]
fn a_night_with_a_windows_teacher_survives_a_kill_and_publishes_to_a_folder() {
    let folder = Folder::new();
    let (teacher, site) = (folder.path(r"将棋 ソフト\先生 1.exe"), folder.path("公開 サイト"));
    folder.write(r"将棋 ソフト\先生 1.exe", fs::read(YONABE_USI).unwrap());
    folder.configure(&format!(
        "\u{feff}{SMALL}[teacher]\r\ncommand = '{}'\r\n[[publish.targets]]\r\nname = 'web'\r\ndirectory = '{}'\r\n",
        teacher.display(),
        site.display()
    ));
    let mut daemon = folder.spawn("run --quick --threads 2 --listen 0");
    let line = daemon.read_until("Dashboards: ").pop().unwrap();
    let address = line.split('/').nth(2).unwrap();
    wait_until("the first net is published", || site.join("manifest.json").exists());
    assert!(
        get(address, "/index.html").contains("yonabe") && get(address, "/site/").contains("<html")
    );
    assert!(folder.refusal(QUICK).contains("already working"));

    wait_until("games are stored", || !folder.catalogue().shards(1).unwrap().is_empty());
    wait_until("the teacher is at work", || is_running(&teacher));
    drop(daemon);
    wait_until("the teacher has died too", || !is_running(&teacher));
    assert_eq!(folder.json("status --json")["daemon"]["state"], "killed");

    let finished = folder.generations();
    let log = folder.run(&format!("{QUICK}|--generations|1"));
    assert!(log.contains("did not stop cleanly") && !log.contains("kept awake"), "{log}");
    let status = folder.json("status --json");
    assert!(
        status["generation"] == finished + 1 && status["positions"].as_u64() > Some(0),
        "{status}"
    );
    let live = yonabe_publish::Site::new(&site).check().unwrap().unwrap().net.id;
    assert_eq!(Some(live), folder.catalogue().champion().unwrap().net());
    assert_eq!(folder.catalogue().generation_counts(1).unwrap().games, 12);
    folder.run("verify");
}

#[test]
fn a_program_that_npm_has_installed_is_found_by_its_bare_name() {
    let folder = Folder::new();
    folder.write(r"npm 1\upload", "#!/bin/sh");
    folder.write(r"npm 1\upload.cmd", "@copy \"%~1\\manifest.json\" uploaded.json\r\n");
    folder.configure("[[publish.targets]]\nname = 'web'\ncommand = 'upload'");
    let path = format!("{};{}", folder.path("npm 1").display(), std::env::var("PATH").unwrap());
    let output =
        folder.command(&format!("{QUICK}|--generations|0")).env("PATH", path).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(folder.path(r"yonabe-run\uploaded.json").exists(), "{log}");
}

#[test]
fn a_file_that_is_held_for_a_moment_is_replaced_and_one_that_stays_held_is_kept() {
    let folder = Folder::new();
    let path = folder.path("manifest.json");
    folder.write("manifest.json", "old");
    let held = hold(&path);
    assert!(write_atomically(&path, b"new").is_err());
    assert_eq!(
        (folder.read(&path), fs::read_dir(folder.path("")).unwrap().count()),
        (b"old".into(), 1)
    );

    std::thread::scope(|scope| {
        let writer = scope.spawn(|| write_atomically(&path, b"new"));
        wait_until("the draft is there", || fs::read_dir(folder.path("")).unwrap().count() == 2);
        std::thread::sleep(std::time::Duration::from_millis(100));
        drop(held);
        writer.join().unwrap().unwrap();
    });
    assert_eq!(folder.read(&path), b"new");
}

#[test]
fn a_game_or_a_log_that_is_open_elsewhere_holds_nothing_up() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK}|--generations|0"));
    folder.write(r"yonabe-run\inbox\対局.usi", "position startpos moves 7g7f 3c3d\n");
    folder.write(r"yonabe-run\logs\yonabe.log", vec![b'\n'; 1_000_000]);
    let _game = hold(&folder.path(r"yonabe-run\inbox\対局.usi"));
    const FILE_SHARE_READ_AND_WRITE: u32 = 3;
    let mut viewer = File::options();
    viewer.read(true).share_mode(FILE_SHARE_READ_AND_WRITE);
    let _log = viewer.open(folder.path(r"yonabe-run\logs\yonabe.log")).unwrap();

    let _daemon = folder.daemon("");
    wait_until("a generation begins", || !folder.catalogue().generations().unwrap().is_empty());
    assert!(!folder.has_event("from the inbox"));
    assert!(
        String::from_utf8_lossy(&folder.read(r"yonabe-run\logs\yonabe.log")).contains("resumed")
    );
}

#[test]
fn a_task_runs_the_daemon_with_no_console() {
    let folder = Folder::new();
    folder.configure(&window(3));
    folder.write(r"mocks\schtasks.cmd", "@echo %1>>schtasks.log\r\n");
    let service = |words| {
        let mut command = folder.command(words);
        command.env("PATH", folder.path("mocks")).env("APPDATA", folder.path("home"));
        Process::start(command)
    };
    let heard =
        || fs::read_to_string(folder.path("schtasks.log")).unwrap_or_default().replace('"', "");
    let mut install = service("service install");
    wait_until("it is told to start", || heard().contains("/Run"));
    let mut daemon = folder.daemon("|--no-console");
    assert!(install.finish() && folder.path(r"home\yonabe\task.xml").exists());

    assert!(service("service uninstall").finish() && daemon.finish());
    assert_eq!(
        heard().split_whitespace().collect::<Vec<_>>(),
        ["/Create", "/Run", "/Query", "/Delete"]
    );
}

#[test]
#[allow(unsafe_code)]
fn no_click_can_freeze_the_console_until_ctrl_c_has_stopped_the_daemon() {
    const INNER: &str = "YONABE_TEST_HAS_CONSOLE";
    if std::env::var_os(INNER).is_none() {
        // The test runs again in a hidden console of its own, whose mode it may change.
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", std::thread::current().name().unwrap()]).env(INNER, "1");
        let output = again.creation_flags(CREATE_NO_WINDOW).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        return assert!(said.contains("1 passed"), "{said}");
    }
    let console = File::options().read(true).write(true).open("CONIN$").unwrap();
    let can_freeze = || {
        let mut mode = 0;
        // SAFETY: the handle is open, and the integer is ours.
        assert_ne!(unsafe { GetConsoleMode(console.as_raw_handle(), &mut mode) }, 0);
        mode & ENABLE_QUICK_EDIT_MODE != 0
    };
    // SAFETY: the handle is open.
    unsafe {
        SetConsoleMode(console.as_raw_handle(), ENABLE_QUICK_EDIT_MODE | ENABLE_EXTENDED_FLAGS)
    };
    assert!(can_freeze());

    let folder = Folder::new();
    folder.configure(&window(3));
    let mut daemon = folder.spawn(QUICK);
    folder.await_waiting("the next window opens");
    assert!(!can_freeze());
    // SAFETY: these touch no memory. The first has this process ignore what the second sends.
    unsafe {
        assert_ne!(SetConsoleCtrlHandler(None, 1), 0);
        assert_ne!(GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0), 0);
    }
    assert!(daemon.finish() && can_freeze());
    assert_eq!(folder.json("status --json")["daemon"]["state"], "stopped");
}
