//! What a report has, and what it leaves alone.

use std::fs;

use yonabe_dashboards::{ReportError, write_report};
use yonabe_storage::{LiveStatus, State, Subject, VerdictKind};

use crate::night;

#[test]
fn a_report_has_no_text_from_outside_and_keeps_its_own() {
    let ((dir, run), out) = (night::begin(), tempfile::tempdir().unwrap());
    let text = "false gpubox --password hunter2 /home/private/My Engines/x";
    run.catalogue().begin_night(None).unwrap();
    for &kind in VerdictKind::ALL {
        night::generation(&run, kind, text);
    }
    for &subject in Subject::ALL {
        run.catalogue().open_problem(subject, "", text).unwrap();
    }
    run.catalogue().open_problem(Subject::Inbox, text, text).unwrap();
    LiveStatus::new(dir.path()).report(State::Waiting, text).unwrap();

    write_report(run.catalogue(), out.path()).unwrap();
    for entry in fs::read_dir(out.path()).unwrap() {
        let path = entry.unwrap().path();
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        let secrets = ["gpubox", "hunter2", "/private", "Engines"];
        assert!(!secrets.iter().any(|it| text.contains(it)), "{path:?}");
    }
    let read = |name| fs::read_to_string(out.path().join(name)).unwrap();
    assert!(read("generation-1.json").contains("nodes 100"));
    assert!(read("index.html").contains("An anchor cannot be played"));
    assert!(read("index.ja.html").contains("基準エンジンと対局できません"));
}

#[test]
fn a_report_touches_only_its_own_files() {
    let ((_dir, run), out) = (night::begin(), tempfile::tempdir().unwrap());
    let write = || write_report(run.catalogue(), out.path());
    let first = night::generation(&run, VerdictKind::Rejected, "Suisho");
    write().unwrap();

    let weights = out.path().join(format!("net-{first}.nnue"));
    assert!(weights.exists());
    fs::write(out.path().join("mine.html"), "").unwrap();
    (0..10).for_each(|_| _ = night::generation(&run, VerdictKind::Rejected, "Suisho"));
    write().unwrap();
    assert!(!weights.exists() && out.path().join("mine.html").exists());
    fs::remove_file(out.path().join("yonabe-report.txt")).unwrap();
    assert!(matches!(write(), Err(ReportError::Occupied(_))));
}
