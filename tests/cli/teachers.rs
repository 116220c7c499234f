//! A night with a teacher that misbehaves.

use crate::daemon::QUICK;
use crate::mock;
use crate::support::Folder;

/// Has a mock teach. It misbehaves as `script` says, and has seconds to answer.
pub fn hire_mock(folder: &Folder, script: &[&str]) {
    let command = serde_json::to_string(&mock::spec(script).command).unwrap();
    folder.configure(&format!("[teacher]\ncommand = {command}\ntimeout_seconds = 5"));
}

#[test]
fn each_misbehaviour_costs_a_restart_and_no_wrong_label() {
    let survive = |labels: &str, act: &str| {
        let folder = Folder::new();
        hire_mock(
            &folder,
            &[labels, "cue=30", act, &format!("once={}", folder.path("done").display())],
        );
        let log = folder.run(&format!("{QUICK}|--generations|1"));
        assert!(folder.path("done").exists(), "{act}");
        assert_eq!(folder.has_event("the teacher failed"), act != "act=garbage", "{act}: {log}");

        let catalogue = folder.catalogue();
        for shard in catalogue.labelled_shards().unwrap() {
            for record in catalogue.store().records(shard.id).unwrap().1 {
                let (score, position) =
                    (record.label.unwrap().score, record.position.unpack().unwrap());
                assert!(score == mock::opinion(&position) || score.is_mate(), "{act}: {position}");
            }
        }
    };
    for act in ["act=exit", "act=hang", "act=skip", "act=endless-line", "act=garbage"] {
        survive("eval=e", act);
    }
    for act in ["act=flood", "say=info score cp 1|bestmove 1a1a"] {
        survive("eval=none", act);
    }
}

#[test]
fn a_teacher_that_goes_missing_is_tried_again_until_it_is_back() {
    let folder = Folder::new();
    folder.write("net", "0");
    hire_mock(&folder, &[&format!("bias={}", folder.path("net").display())]);
    let _daemon = folder.daemon("");
    folder.await_generations(1);

    std::fs::remove_file(folder.path("net")).unwrap();
    folder.await_event("retry 1 of 2");
    folder.write("net", "7");
    folder.await_generations(1);
    assert!(folder.has_event("old and new labels will be trained on together"));
}

#[test]
fn a_teacher_that_stays_broken_ends_the_run_in_its_own_words() {
    let folder = Folder::new();
    hire_mock(&folder, &["cue=go", "act=exit"]);
    let config = String::from_utf8(folder.read("yonabe-run/yonabe.toml")).unwrap();
    folder.configure(&format!("retries = 1\n{config}\nsearch_share = 1.0"));

    assert!(folder.refusal(QUICK).contains("gave up, since `retries` is 1"));
    let status = folder.run("status");
    assert!(status.contains("stopped at") && status.contains("out of memory"), "{status}");
    folder.run("verify");
}
