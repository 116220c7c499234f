//! What is published when.

#[cfg(unix)]
mod command;
mod git;
mod owners_files;
mod webdav;
mod webhook;

use std::fs;
use std::time::Duration;

use yonabe_engine::{Net, NetFormat, Shape};
use yonabe_publish::Site;
use yonabe_records::NetId;
use yonabe_stage::Seed;
use yonabe_storage::{
    Catalogue, Delivery, Run, Spent, Stage, Timestamp, Training, Verdict, VerdictKind,
};

use crate::daemon::QUICK;
use crate::hosts::{Conduct, Door};
use crate::support::{Folder, wait_until};

fn net(generation: u32) -> Vec<u8> {
    Net::random(Shape::KP256, generation.into()).to_bytes()
}

fn id(generation: u32) -> NetId {
    NetId::of(&net(generation))
}

/// A run from net 0, with one target whose settings are these.
fn run_with(target: &str) -> Folder {
    let folder = Folder::new();
    folder.configure(&format!("[[publish.targets]]\nname = 'web'\n{target}"));
    let run = Run::open(&folder.run_dir()).unwrap();
    run.catalogue().begin_run(Seed(1), Some(&run.store().put_net(&net(0)).unwrap())).unwrap();
    folder
}

fn promote(folder: &Folder) {
    judge(folder, VerdictKind::Promoted);
}

/// Adds a generation with this verdict.
fn judge(folder: &Folder, kind: VerdictKind) {
    let run = Run::open(&folder.run_dir()).unwrap();
    let catalogue = run.catalogue();
    let number = catalogue.begin_generation(&()).unwrap().number;
    let candidate = run.store().put_net(&net(number)).unwrap();
    catalogue.enter_stage(number, Stage::Train).unwrap();
    catalogue
        .record_training(
            number,
            &candidate,
            None,
            &Training::default(),
            Spent::default(),
            Stage::Gate,
        )
        .unwrap();
    catalogue
        .record_verdict(number, &Verdict { kind, reason: "by the test".into() }, Stage::Publish)
        .unwrap();
    catalogue.enter_stage(number, Stage::Done).unwrap();
}

fn live(folder: &Folder, site: &str) -> Option<NetId> {
    Some(Site::new(folder.path(site)).check().unwrap()?.net.id)
}

/// A daemon that only publishes.
fn idle_daemon(folder: &Folder) -> crate::support::Process {
    let config = String::from_utf8(folder.read("yonabe-run/yonabe.toml")).unwrap();
    if !config.contains("min_free") {
        folder.configure(&format!("{config}\n[disk]\nmin_free = '1000 PB'"));
    }
    folder.daemon("")
}

/// Starts a daemon, which publishes what is due and stops.
fn restart(folder: &Folder) -> String {
    folder.run(&format!("{QUICK}|--generations|0"))
}

fn assert_nowhere(folder: &Folder, output: &[u8], secret: &str) {
    let (mut paths, mut all) = (vec![folder.run_dir()], output.to_vec());
    while let Some(path) = paths.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => all.extend(fs::read(path).unwrap()),
        }
    }
    assert!(!String::from_utf8_lossy(&all).contains(secret));
}

#[test]
fn a_rollback_holds_until_the_next_promotion_with_a_daemon_or_without() {
    let folder = run_with("directory = '../www'");
    let both = || [live(&folder, "www"), live(&folder, "yonabe-run/site")];
    (0..2).for_each(|_| promote(&folder));
    folder.run("rollback");
    assert_eq!(both(), [Some(id(1)); 2]);

    let daemon = idle_daemon(&folder);
    assert_eq!(folder.json("publish --json")["net"], id(1).to_string());
    folder.run("rollback");
    assert_eq!(both(), [Some(id(0)); 2]);
    assert!(folder.refusal("rollback").contains("no champion came before"));
    assert!(folder.refusal("rollback 9").contains("generation 9 has no net"));
    folder.run(&format!("rollback {}", id(1).short()));
    drop(daemon);

    assert_eq!(folder.json("status --json")["champion"]["id"], id(2).to_string());
    promote(&folder);
    restart(&folder);
    assert_eq!(both(), [Some(id(3)); 2]);
}

#[test]
fn with_approval_a_champion_waits_on_the_runs_own_site() {
    let folder = run_with("directory = '../www'\n[publish]\napproval = true");
    folder.run("publish");
    promote(&folder);
    restart(&folder);
    assert_eq!(
        [live(&folder, "www"), live(&folder, "yonabe-run/site")],
        [Some(id(0)), Some(id(1))]
    );
    folder.run("publish");
    assert_eq!(live(&folder, "www"), Some(id(1)));
}

#[test]
fn weights_go_alone_in_a_format_that_can_hold_them() {
    let folder = run_with("directory = '../eval'\nweights = 'nn.bin'");
    for generation in 0..2 {
        folder.run("publish");
        let net = Net::from_bytes(&net(generation)).unwrap();
        assert!(folder.read("eval/nn.bin") == net.export(NetFormat::YaneuraOu).unwrap());
        promote(&folder);
    }
    assert_eq!(fs::read_dir(folder.path("eval")).unwrap().count(), 1);
    let folder = run_with("directory = '../eval'\nweights = 'flat'");
    assert!(folder.refusal(QUICK).contains("cannot hold this run's kp256 nets"));
}

#[test]
fn a_target_that_is_removed_is_no_longer_reported() {
    let folder = run_with("directory = '../www'");
    folder.run("publish");
    assert!(folder.run("status").contains("on web"));
    folder.configure("");
    restart(&folder);
    let status = folder.run("status");
    assert!(status.contains("on site") && !status.contains("on web"), "{status}");
    assert_eq!(folder.catalogue().deliveries().unwrap(), []);
}

#[test]
fn a_target_that_cannot_work_is_refused_with_its_setting() {
    for (target, cause) in [
        ("", "exactly one of"),
        ("directory = 'a'\ngit = 'b'", "exactly one of"),
        (
            "git = 'https://me:hunter2@localhost/a'",
            "`publish.targets.git` must be free of passwords",
        ),
        ("git = 'a'\nfolder = '../up'", "`publish.targets.folder`"),
        ("put = 'localhost/a'", "`publish.targets.put`"),
        ("put = 'http://localhost'\ntoken = 'hunter2'", "from the environment"),
        ("git = 'a'\ninterval_minutes = -1", "`publish.targets.interval_minutes`"),
        ("directory = 'a'\nfile = 'nn.bin'", "beside `weights`"),
    ] {
        let error = run_with(target).refusal("publish");
        assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn a_rollback_to_a_net_that_did_not_pass_needs_force_and_a_plain_one_undoes_any_named() {
    let folder = run_with("directory = '../www'\nweights = 'yonabe'");
    let rollback = |words: &str| {
        folder.run(format!("rollback {words}").trim_end());
        NetId::of(&folder.read("www/net.nnue"))
    };
    for kind in [VerdictKind::Promoted, VerdictKind::Rejected, VerdictKind::Promoted] {
        judge(&folder, kind);
    }
    for name in ["2".into(), id(2).short()] {
        let refusal = folder.refusal(&format!("rollback {name}"));
        assert!(refusal.contains("(rejected: by the test); add --force"), "{refusal}");
    }
    assert_eq!(folder.catalogue().wanted().unwrap().latest, Some(id(3)));
    assert_eq!(["2 --force", "", "0", ""].map(rollback), [2, 3, 0, 3].map(id));
    assert_eq!(["", "2 --force", "0", ""].map(rollback), [1, 2, 0, 1].map(id));
}

#[test]
fn a_wiped_target_is_repaired_by_a_restart_and_is_not_published_until_then() {
    let folder = run_with("directory = '../www'");
    folder.run("publish");
    let (whole, weights) = (folder.path("www"), folder.path(format!("www/{}.nnue", id(0))));
    restart(&folder);
    assert!(!folder.has_event("again"));
    for wipe in
        [&|| fs::remove_dir_all(&whole), &|| fs::remove_file(&weights)] as [&dyn Fn() -> _; 2]
    {
        wipe().unwrap();
        assert!(restart(&folder).contains("is live on web again"));
        assert_eq!(live(&folder, "www"), Some(id(0)));
    }

    fs::remove_dir_all(&whole).unwrap();
    fs::create_dir_all(&weights).unwrap();
    restart(&folder);
    let published = || folder.json("status --json")["published"].as_array().unwrap().len();
    assert_eq!((published(), folder.catalogue().problems().unwrap().len()), (1, 1));
    fs::remove_dir(&weights).unwrap();
    restart(&folder);
    assert_eq!((published(), folder.catalogue().problems().unwrap().len()), (2, 0));
}

#[test]
fn a_retry_comes_on_time_when_the_clock_is_set_back() {
    let host = Door::open(Conduct::Answer(503));
    let folder = run_with(&format!("put = 'http://127.0.0.1:{}'", host.port));
    let _daemon = idle_daemon(&folder);
    let catalogue = Catalogue::open_read_write(&folder.run_dir()).unwrap();
    wait_until("the first try has failed", || !catalogue.deliveries().unwrap().is_empty());
    // This is how the record looks once the clock has gone back a day.
    let due = Some(Timestamp::now().after(Duration::from_secs(86_400)));
    catalogue
        .record_delivery(&Delivery { due, ..catalogue.deliveries().unwrap().remove(0) })
        .unwrap();
    let tries = host.heard().len();
    wait_until("it is tried again", || host.heard().len() > tries);
}
