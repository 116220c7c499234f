//! What a daemon reports.

use yonabe_storage::{LiveStatus, State};

use crate::samples;

#[test]
fn a_daemon_that_has_gone_without_a_word_was_killed() {
    let (dir, run) = samples::run();
    let live = LiveStatus::new(dir.path());
    let state = || live.activity().unwrap().map(|activity| activity.state);
    assert_eq!(state(), None);
    live.report(State::Waiting, &"\u{1}".repeat(10_000)).unwrap();
    assert_eq!(state(), Some(State::Waiting));
    drop(run);
    assert_eq!(state(), Some(State::Killed));
    live.report(State::Stopped, "done").unwrap();
    assert_eq!(state(), Some(State::Stopped));
}
