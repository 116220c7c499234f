//! A teacher that misbehaves costs a restart or a position, and never a wrong label.

use yonabe_relabel::{RelabelError, Settings, Summary, Teacher};
use yonabe_stage::Cancel;

use crate::{
    assert_has_the_mocks_opinions, handwritten, label, mock_settings, random_shard, start,
};

const STATIC: &str = "eval=e";
const SEARCH: &str = "eval=none";

/// Labels 600 records, which is two blocks, with a mock that misbehaves once in the second.
fn recovers(labels: &str, act: &str, timeout_seconds: u32) {
    let folder = tempfile::tempdir().unwrap();
    let once = format!("once={}", folder.path().join("done").display());
    let settings = Settings { timeout_seconds, ..mock_settings(&[labels, "cue=650", act, &once]) };
    let (labelled, summary) = label(&mut start(&settings), &random_shard(600)).unwrap();
    assert_eq!((summary.labels(), summary.restarts), (600, 1), "{labels} {act}");
    assert_has_the_mocks_opinions(&labelled);
}

#[test]
fn a_stream_recovers_from_each_fault() {
    for act in ["act=exit", "act=skip", "act=repeat", "act=refuse", "act=endless-line"] {
        recovers(STATIC, act, 60);
    }
}

#[test]
fn a_search_recovers_from_each_fault() {
    for act in ["act=exit", "act=endless-line", "say=info score cp 1|bestmove 1a1a"] {
        recovers(SEARCH, act, 60);
    }
}

#[test]
fn a_teacher_that_runs_out_of_time_is_restarted() {
    std::thread::scope(|scope| {
        for (labels, act) in [
            (STATIC, "act=hang"),
            (STATIC, "act=flood"),
            (SEARCH, "act=hang"),
            (SEARCH, "act=wait-for-stop"),
        ] {
            scope.spawn(move || recovers(labels, act, 3));
        }
    });
}

#[test]
fn a_position_that_always_fails_is_set_aside() {
    for labels in [STATIC, SEARCH] {
        let mut teacher = start(&mock_settings(&[labels, "cue=650", "act=exit"]));
        let (labelled, summary) = label(&mut teacher, &random_shard(1200)).unwrap();
        assert!(matches!(summary, Summary { set_aside: 1, restarts: 2..=3, .. }), "{summary:?}");
        assert!(labelled.records.iter().map(|r| r.ply).eq((100..1300).filter(|&ply| ply != 650)));
        assert_has_the_mocks_opinions(&labelled);
    }
}

#[test]
fn a_teacher_that_cannot_start_is_quoted() {
    let settings = mock_settings(&["cue=isready", "act=exit"]);
    let error = Teacher::start(&settings, &handwritten(), &Cancel::default()).err().unwrap();
    assert!(error.to_string().contains("cannot open nn.bin"), "{error}");
}

#[test]
fn a_teacher_that_keeps_failing_is_given_up() {
    let settings = Settings { search_share: Some(1.0), ..mock_settings(&["cue=go", "act=exit"]) };
    let error = label(&mut start(&settings), &random_shard(20)).unwrap_err();
    assert!(matches!(error, RelabelError::KeepsFailing { .. }), "{error}");
    assert!(error.to_string().contains("out of memory"), "{error}");
}

#[test]
fn a_teacher_that_never_gives_a_score_is_an_error() {
    let settings = mock_settings(&[SEARCH, "cue=go", "say=bestmove resign"]);
    let error = Teacher::start(&settings, &handwritten(), &Cancel::default()).err().unwrap();
    assert!(matches!(error, RelabelError::FewLabels { .. }), "{error}");

    let mut teacher = start(&mock_settings(&[SEARCH, "cue=100", "say=bestmove resign"]));
    let mut shard = random_shard(200);
    shard.records.iter_mut().for_each(|record| record.ply = 100);
    let error = label(&mut teacher, &shard).unwrap_err();
    assert!(matches!(error, RelabelError::FewLabels { dropped: 200, .. }), "{error}");
}
