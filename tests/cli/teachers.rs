//! Nights with teachers of every kind, and with one that misbehaves.

use yonabe_engine::{Net, NetFormat};
use yonabe_relabel::Magnitude;
use yonabe_stage::Seed;

use crate::daemon::QUICK;
use crate::mock;
use crate::support::{Folder, YONABE_USI};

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

/// The shipped net, with noise in its input weights.
fn weakened() -> Vec<u8> {
    let (mut weights, mut rng) = (Net::shipped().weights(), Seed(1).rng());
    weights.input.weights.iter_mut().for_each(|weight| *weight += rng.i16(-20..=20));
    Net::from_weights(weights).unwrap().to_bytes()
}

#[test]
fn a_net_file_teaches_reviews_and_is_named_in_the_status() {
    let (folder, net) = (Folder::new(), Net::shipped().without_threats());
    folder.write("yonabe-run/strong/nn.bin", net.export(NetFormat::YaneuraOu).unwrap());
    folder.configure("[teacher]\ncommand = 'yonabe-run/strong/nn.bin'\nmirror = false");
    folder.run(&format!("{QUICK}|--from-scratch|--generations|1"));
    assert_eq!(folder.json("status --json")["teacher"], "strong's nn.bin");
    let catalogue = folder.catalogue();
    let rescaling = Magnitude::of(&net.clone().into()).unwrap().rescaling(Magnitude::USUAL);
    for record in catalogue.store().records(catalogue.labelled_shards().unwrap()[0].id).unwrap().1 {
        let score = net.evaluate(&record.position.unpack().unwrap());
        assert_eq!(record.label.unwrap().score, rescaling.apply(score));
    }
    for name in ["1", &catalogue.nets().unwrap()[0].id.short()] {
        assert_eq!(folder.json(&format!("net info {name} --json"))["shape"], "kp64");
    }

    folder.write("game.usi", "startpos moves 7g7f 3c3d 8h3c+ 2b3c");
    let review =
        folder.json("review game.usi --dir other --quick --dry-run --json --teacher shipped");
    assert_eq!(review["teacher"], "the shipped net");
    assert!(
        folder.refusal(&format!("{QUICK}|--teacher-option|Threads=1")).contains("FV_SCALE alone")
    );
    folder.write("torn.nnue", &net.to_bytes()[..999]);
    assert!(folder.refusal(&format!("{QUICK}|--teacher|torn.nnue")).contains("cut short"));
}

#[test]
fn the_forecast_tells_a_stronger_teacher_from_an_equal_and_a_weaker_one() {
    let folder = Folder::new();
    folder.write("weak.nnue", weakened());
    folder.configure("[gate]\nmax_games = 24");
    let forecast = |flags: &str| {
        let findings = folder.json(&format!("doctor|--json|{flags}"))["findings"].take();
        let found = findings.as_array().unwrap().iter().find(|it| it["subject"] == "headroom");
        found.unwrap()["message"].as_str().unwrap().to_owned()
    };
    for (flags, standing) in [
        (format!("--from|weak.nnue|--teacher|{YONABE_USI}"), "stronger than"),
        ("--teacher|shipped".into(), "about level with"),
        ("--teacher|weak.nnue".into(), "weaker than"),
    ] {
        let forecast = forecast(&flags);
        assert!(forecast.contains(&format!("is {standing}")), "{forecast}");
    }
}

#[test]
fn a_weaker_teacher_gives_no_label_and_the_run_says_why() {
    let folder = Folder::new();
    folder.write("weak.nnue", weakened());
    folder.configure("generation.games = 4\nselfplay.nodes = 40\n[gate]\nnodes = 50\nmax_games = 30\nanchor_share = 0.0");
    folder.run("run --listen off --threads 2 --generations 1 --teacher weak.nnue");
    assert!(folder.has_event("its labels would do harm"));
    let shards = folder.catalogue().labelled_shards().unwrap();
    assert!(
        !shards.is_empty() && shards.iter().all(|it| it.teacher.as_deref() == Some("the champion"))
    );
}
