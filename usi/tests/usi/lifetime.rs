//! An engine lives as long as its handle: no longer, and no shorter.

use crate::{mock, opening, search, start};

#[test]
fn an_engine_outlives_the_thread_that_started_it() {
    let mut engine = std::thread::spawn(|| start(&mock::spec(&[]))).join().unwrap();
    assert_eq!(search(&mut engine, &opening()).unwrap().depth, 2);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io::{BufRead, BufReader};
    use std::path::Path;
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use yonabe_usi::{Engine, EngineSpec};

    use crate::{PATIENCE, mock, start};

    /// Starts a mock that ignores `quit` and the end of its input, by way of a shell script.
    fn start_deaf_engine(folder: &Path) -> Engine {
        let command = mock::spec(&["cue=usinewgame", "act=hang"]).command;
        let file = folder.join("wrapper.sh");
        let script = format!("exec 3<&0\n(sh -c 'echo $PPID' > pid; exec {command}) <&3 &\nwait");
        std::fs::write(&file, format!("cd '{}'\n{script}", folder.display())).unwrap();
        start(&EngineSpec::new(format!("sh '{}'", file.display())))
    }

    fn assert_ends(folder: &Path) {
        let pid = std::fs::read_to_string(folder.join("pid")).unwrap();
        let (status, start) = (format!("/proc/{}/status", pid.trim()), Instant::now());
        while std::fs::read_to_string(&status).is_ok_and(|status| !status.contains("zombie")) {
            assert!(start.elapsed() < PATIENCE, "process {pid} is still running");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[test]
    fn dropping_the_handle_ends_an_engine_behind_a_wrapper() {
        let folder = tempfile::tempdir().unwrap();
        drop(start_deaf_engine(folder.path()));
        assert_ends(folder.path());
    }

    /// Runs itself again, to be the process that is killed.
    #[test]
    fn an_engine_dies_with_a_parent_that_is_killed() {
        if let Some(folder) = std::env::var_os("DOOMED_PARENT_FOLDER") {
            let _engine = start_deaf_engine(folder.as_ref());
            println!("engine started");
            return std::thread::sleep(PATIENCE);
        }
        let folder = tempfile::tempdir().unwrap();
        let mut parent = Command::new(std::env::current_exe().unwrap())
            .args(["an_engine_dies_with_a_parent_that_is_killed", "--nocapture"])
            .env("DOOMED_PARENT_FOLDER", folder.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(parent.stdout.take().unwrap()).lines();
        let started = lines.any(|line| line.unwrap().ends_with("engine started"));
        parent.kill().unwrap();
        parent.wait().unwrap();
        assert!(started);
        assert_ends(folder.path());
    }
}
