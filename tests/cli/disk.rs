//! A disk that fills, and files that spoil.

use std::fs;
use std::path::Path;

use crate::daemon::QUICK;
use crate::support::{Folder, wait_until};

fn truncate(path: &Path) {
    let file = fs::read(path).unwrap();
    fs::write(path, &file[..file.len() / 2]).unwrap();
}

#[test]
fn a_running_daemon_sets_a_truncated_shard_aside_and_goes_on() {
    let folder = Folder::new();
    let _daemon = folder.daemon("");
    folder.await_generations(1);
    let catalogue = folder.catalogue();
    let shard = catalogue.labelled_shards().unwrap()[0].id;
    truncate(&catalogue.store().shard_path(shard));

    folder.await_event(&format!("shard {} was set aside", shard.short()));
    folder.await_generations(1);
    assert!(folder.path(format!("yonabe-run/damaged/{shard}.shard")).exists());
    assert!(!folder.has_event("retry"));
    folder.run("verify");
}

#[test]
fn a_spoilt_champion_and_checkpoint_cost_no_generation() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK}|--generations|1"));
    let catalogue = folder.catalogue();
    truncate(&catalogue.store().net_path(catalogue.champion().unwrap().net().unwrap()));
    fs::remove_file(catalogue.store().checkpoint_path(catalogue.checkpoint().unwrap().unwrap()))
        .unwrap();

    let log = folder.run(&format!("{QUICK}|--generations|1"));
    assert!(log.contains("restored from the site") && log.contains("from a finished net"));
    let [first, second] = catalogue.generations().unwrap().try_into().unwrap();
    let parent = catalogue.net(second.candidate.unwrap()).unwrap().unwrap().parent;
    assert!(parent == first.candidate || parent == second.champion.net());
    folder.run("verify");
}

#[test]
fn a_champion_with_no_copy_is_never_replaced() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK}|--generations|0"));
    fs::remove_dir_all(folder.path("yonabe-run/nets")).unwrap();
    fs::remove_dir_all(folder.path("yonabe-run/site")).unwrap();
    assert!(folder.refusal(QUICK).contains("the site has no copy"));
}

#[test]
fn verify_names_a_file_with_one_wrong_byte_and_can_repair_the_run() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK}|--generations|1"));
    let catalogue = folder.catalogue();
    let (store, champion) = (catalogue.store(), catalogue.champion().unwrap().net().unwrap());
    for path in [
        store.shard_path(catalogue.labelled_shards().unwrap()[0].id),
        store.checkpoint_path(catalogue.checkpoint().unwrap().unwrap()),
        store.net_path(champion),
        store.site_dir().join(format!("{champion}.nnue")),
    ] {
        let mut bytes = folder.read(&path);
        bytes[100] ^= 1;
        fs::write(&path, bytes).unwrap();
        assert!(folder.refusal("verify").contains(path.file_name().unwrap().to_str().unwrap()));
        folder.run("verify --repair");
    }
}

#[test]
fn the_oldest_data_makes_way_and_then_it_waits_for_a_larger_budget() {
    let folder = Folder::new();
    folder.configure("disk.budget = '50 MB'");
    let _daemon = folder.daemon("");
    let filler = fs::File::create(folder.path("yonabe-run/filler")).unwrap();
    let catalogue = folder.catalogue();
    folder.await_generations(2);

    filler.set_len(45_000_000).unwrap();
    folder.await_waiting("raise `disk.budget`");
    assert_eq!(catalogue.labelled_shards().unwrap(), []);
    assert!(catalogue.generation_counts(1).unwrap().labels() > 0);
    folder.run("verify");

    folder.configure("disk.budget = '1 GB'");
    folder.await_generations(1);
}

#[test]
fn neither_the_inbox_nor_what_a_killed_hook_left_costs_any_labels() {
    let folder = Folder::new();
    folder.configure("disk.budget = '50 MB'");
    folder.run(&format!("{QUICK}|--generations|1"));
    let labelled = folder.catalogue().labelled_shards().unwrap();
    for name in ["yonabe-run/inbox/done/large.psv", "yonabe-run/hook/job/train.psv"] {
        folder.write(name, vec![0; 45_000_000]);
    }
    folder.run(&format!("{QUICK}|--generations|1"));
    assert!(folder.catalogue().labelled_shards().unwrap().starts_with(&labelled));
}

#[test]
fn it_waits_while_the_disk_is_nearly_full() {
    let folder = Folder::new();
    folder.configure("disk.min_free = '900 PB'");
    let _daemon = folder.daemon("");
    folder.await_waiting("the disk has less than");
    folder.configure("");
    wait_until("it works", || folder.generations() > 0);
}

/// Runs itself again in a mount namespace, whose temporary folder is a tmpfs of 40 MB.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs leave to mount a tmpfs, through unshare"]
fn a_full_disk_is_waited_out() {
    use std::io::Write;

    if std::env::var_os("IN_TMPFS").is_none() {
        let mount_point = tempfile::tempdir().unwrap();
        let script = r#"mount -t tmpfs -o size=40m tmpfs "$TMPDIR" && exec "$0" --ignored "$1""#;
        let mut again = std::process::Command::new("unshare");
        again.args(["--map-root-user", "--mount", "sh", "-c", script]);
        again.arg(std::env::current_exe().unwrap()).arg("a_full_disk_is_waited_out");
        let status = again.env("IN_TMPFS", "yes").env("TMPDIR", mount_point.path()).status();
        return assert!(status.unwrap().success());
    }
    for (min_free, reason) in [("5 MB", "the disk has less than"), ("0 B", "no room")] {
        let folder = Folder::new();
        folder.configure(&format!("retries = 0\ndisk.min_free = '{min_free}'"));
        let mut daemon = folder.daemon("");
        folder.await_generations(1);

        let mut filler = fs::File::create(folder.path("filler")).unwrap();
        while filler.write_all(&[1; 4096]).is_ok() {}
        folder.await_waiting(reason);
        assert!(folder.run("status").contains(reason));
        folder.run("verify");

        filler.set_len(0).unwrap();
        folder.await_generations(2);
        folder.run("stop");
        assert!(daemon.finish());
        folder.run("verify");
    }
}
