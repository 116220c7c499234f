//! `yonabe doctor`.

use serde_json::Value;

use crate::support::Folder;
use crate::teachers::hire_mock;

/// The findings of one grade, a line each.
fn findings(folder: &Folder, grade: &str) -> String {
    let output = folder.command("doctor --json --quick").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let all = report["findings"].as_array().unwrap();
    assert_eq!(output.status.success(), all.iter().all(|it| it["grade"] != "error"));
    let lines = all.iter().filter(|it| it["grade"] == grade);
    lines.map(|it| format!("{} {}\n", it["subject"], it["message"])).collect()
}

#[test]
fn a_sound_set_up_gets_an_estimate_and_nothing_is_written() {
    let folder = Folder::new();
    let report = folder.json("doctor --json --from-scratch --teacher shipped --quick");
    let [games, labels] = ["games", "labels"].map(|key| report["yield"][key].as_u64().unwrap());
    assert!(games > 0 && labels > 100 * games && report["yield"]["hours"] == 8.0, "{report}");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
}

#[test]
fn it_finds_what_is_wrong_with_a_teacher() {
    for (script, grade, words) in [
        (["cue=isready", "act=exit"], "error", "cannot open nn.bin"),
        (["cue=go", "act=hang"], "error", "sent no `bestmove`"),
        (["cue=go", "act=flood"], "error", "sent no `bestmove`"),
        (["cue=go", "act=endless-line"], "error", "printed a line of more than"),
        (["cue=go", "say=bestmove 1a1a"], "error", "not legal"),
        (["cue=go", "say=bestmove resign"], "error", "no usable score"),
        (["cue=go", "act=garbage"], "warning", "neither UTF-8 nor Shift_JIS"),
        (["cue=infinite", "act=hang"], "warning", "ignores `stop`"),
        (["cue=isready", "say=Error! no book|readyok"], "warning", "no book"),
    ] {
        let folder = Folder::new();
        hire_mock(&folder, &script);
        let found = findings(&folder, grade);
        assert!(found.contains(words), "{script:?}: {found}");
    }
}

#[test]
fn it_reports_every_fault_at_once() {
    let folder = Folder::new();
    folder.configure(
        "disk.min_free = '900 PB'\n[gate]\nopenings = 'lost.sfen'\n\
         [[gate.anchors]]\nname = 'old'\ncommand = 'no-such-engine'\nnodes = 1",
    );
    folder.write("yonabe-run/site", "a file");
    let found = findings(&folder, "error");
    for subject in ["run", "site", "disk", "gate", "anchor"] {
        assert!(found.contains(&format!("\"{subject}\" ")), "{subject}: {found}");
    }
}
