//! Orders, signals, windows and edits.

use jiff::{SignedDuration, Timestamp};

use crate::daemon::QUICK;
use crate::support::{Folder, YONABE_USI, wait_until};

fn state(folder: &Folder) -> String {
    folder.json("status --json")["daemon"]["state"].as_str().unwrap().into()
}

/// A window of an hour, which opens `hours` from now.
pub fn window(hours: i64) -> String {
    let at = |hours| (Timestamp::now() + SignedDuration::from_hours(hours)).to_string();
    let (start, end) = (&at(hours)[11..16], &at(hours + 1)[11..16]);
    format!("[schedule]\nzone = 'UTC'\nwindows = [{{ start = '{start}', end = '{end}' }}]")
}

#[test]
fn it_pauses_resumes_and_stops_even_with_broken_settings() {
    let folder = Folder::new();
    assert!(folder.refusal("pause").contains("no daemon is running"));
    let mut daemon = folder.daemon("");
    folder.configure("[gate");

    assert!(folder.run("pause").contains("paused"));
    let paused = folder.catalogue().status().unwrap();
    assert_eq!(state(&folder), "paused");
    folder.await_event("kept the old settings");
    assert_eq!(folder.catalogue().status().unwrap(), paused);

    folder.run("resume");
    folder.await_generations(1);
    assert!(folder.run("stop").contains("`yonabe stop` asked"));
    assert!(daemon.finish() && state(&folder) == "stopped");
    assert!(
        String::from_utf8(folder.read("yonabe-run/logs/yonabe.log")).unwrap().contains("paused")
    );
}

#[cfg(unix)]
#[test]
fn a_signal_stops_it_cleanly_and_the_next_run_goes_on() {
    let folder = Folder::new();
    for signal in ["INT", "TERM"] {
        let mut daemon = folder.daemon("");
        folder.await_generations(1);
        daemon.signal(signal);
        assert!(daemon.finish() && state(&folder) == "stopped");
    }
    folder.run("verify");
}

#[test]
#[cfg(unix)]
fn it_outlives_its_terminal() {
    let folder = Folder::new();
    let daemon = folder.daemon("");
    daemon.signal("HUP");
    folder.await_generations(1);
    assert_eq!(state(&folder), "working");
}

#[test]
fn the_morning_hears_of_a_daemon_that_was_killed() {
    let folder = Folder::new();
    drop(folder.daemon(""));
    assert_eq!(state(&folder), "killed");
    assert!(folder.run(&format!("{QUICK}|--generations|0")).contains("did not stop cleanly"));
}

#[test]
fn it_works_in_its_window_alone_and_follows_edits() {
    let folder = Folder::new();
    folder.configure(&window(3));
    let _daemon = folder.daemon(&format!("|--teacher|{YONABE_USI}"));
    folder.await_waiting("the next window opens");
    assert_eq!(folder.catalogue().generations().unwrap(), []);
    #[cfg(target_os = "linux")]
    assert_eq!(folder.processes().len(), 1);

    folder.configure(&window(0));
    folder.await_generations(1);
    folder.configure(&window(-2));
    folder.await_waiting("the next window opens");
}

#[test]
fn an_edit_is_taken_whole_or_not_at_all() {
    let folder = Folder::new();
    let _daemon = folder.daemon("");
    let nodes = || {
        folder.catalogue().generations().unwrap().pop().unwrap().settings["selfplay"]["nodes"]
            .clone()
    };

    folder.configure("selfplay.nodes = 50\nteacher.command = 'no-such-engine'");
    folder.await_event("kept the old settings: the teacher does not work");
    folder.await_generations(2);
    assert_eq!(nodes(), 200);

    folder.configure(&format!("selfplay.nodes = 50\nteacher.command = '{YONABE_USI}'"));
    folder.await_event("old and new labels will be trained on together");
    wait_until("the new settings are in use", || nodes() == 50);
}

#[test]
fn it_ends_by_itself_when_its_time_is_up() {
    let log = Folder::new().run(&format!("{QUICK}|--for|3s"));
    assert!(log.contains("stopped: the time is up"));
}

#[test]
#[ignore = "needs Debian's faketime"]
fn a_clock_that_jumps_does_not_end_its_time() {
    let folder = Folder::new();
    let mut command = crate::support::isolated("faketime");
    command.args(["--exclude-monotonic", "-f", "+0 i600", crate::support::YONABE]);
    command
        .args(format!("{QUICK}|--for|1h|--generations|1").split('|'))
        .current_dir(folder.path(""));
    let log = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(log.contains("stopped: it has finished the generations"), "{log}");
}

#[test]
fn a_generation_that_is_too_large_is_refused_and_one_that_was_planned_is_mended() {
    let folder = Folder::new();
    folder.configure("generation.games = 4000000000");
    assert!(folder.refusal("run").contains("line 1: `generation.games` must be from 1 to"));

    folder.configure("");
    folder.run(&format!("{QUICK}|--generations|1"));
    let run = yonabe_storage::Run::open(&folder.run_dir()).unwrap();
    let mut plan = run.catalogue().generation(1).unwrap().unwrap().settings;
    plan["size"] = serde_json::json!({ "games": 4_000_000_000_u32, "units": 80_000_000 });
    run.catalogue().begin_generation(&plan).unwrap();
    drop(run);
    folder.run(&format!("{QUICK}|--generations|1"));
    assert_eq!(folder.catalogue().generation_counts(2).unwrap().games, 12);
}

#[cfg(target_os = "linux")]
#[test]
fn every_thread_has_low_priority() {
    let folder = Folder::new();
    let daemon = folder.daemon("");
    folder.await_generations(1);
    let threads = std::fs::read_dir(format!("/proc/{}/task", daemon.child.id())).unwrap();
    let stats = threads.filter_map(|it| std::fs::read_to_string(it.ok()?.path().join("stat")).ok());
    let niceness = |stat: String| stat.rsplit(") ").next()?.split(' ').nth(16)?.parse::<i32>().ok();
    let niceness: Vec<_> = stats.map(niceness).collect();
    assert!(niceness.len() > 2 && niceness.iter().all(|&it| it >= Some(10)), "{niceness:?}");
}
