//! Orders and reports.

use yonabe_storage::{Helm, Order, Run, State};

use crate::samples;

#[test]
fn a_daemon_that_has_gone_without_a_word_was_killed() {
    let (dir, run) = samples::run();
    let helm = Helm::new(dir.path());
    let state = || helm.activity().unwrap().map(|activity| activity.state);
    assert_eq!(state(), None);
    helm.report(State::Waiting, &"\u{1}".repeat(10_000)).unwrap();
    assert_eq!(state(), Some(State::Waiting));
    drop(run);
    assert_eq!(state(), Some(State::Killed));
    helm.report(State::Stopped, "done").unwrap();
    assert_eq!(state(), Some(State::Stopped));
}

#[test]
fn orders_to_one_daemon_do_not_bind_the_next() {
    let (dir, run) = samples::run();
    let helm = Helm::new(dir.path());
    helm.give(Order::Stop).unwrap();
    assert!(Run::open(dir.path()).is_err() && helm.stands(Order::Stop));
    drop(run);
    let _next = Run::open(dir.path()).unwrap();
    assert!(!helm.stands(Order::Stop));
}
