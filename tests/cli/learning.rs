//! Stages by hand, training that resumes, and the user's own trainer.

use yonabe_storage::{Run, Spent};

use crate::daemon::QUICK;
use crate::support::{Folder, YONABE_USI, wait_closely};

const TRAIN: &str = "train --quick --threads 2";

fn labelled_by_hand() -> Folder {
    let folder = Folder::new();
    assert!(folder.refusal("relabel").contains("there is no run"));
    folder.run(&format!("selfplay|--quick|--from-scratch|--games|20|--teacher|{YONABE_USI}"));
    assert!(folder.refusal("train").contains("`yonabe relabel`"));
    folder.run(&format!("relabel|--quick|--teacher|{YONABE_USI}"));
    folder
}

#[test]
fn the_stages_can_be_done_one_by_one_and_the_loop_goes_on_from_them() {
    let folder = labelled_by_hand();
    folder.configure("[train]\nshape = 'p256'");
    folder.run("train --quick");
    let catalogue = folder.catalogue();
    assert_eq!(catalogue.generation_counts(1).unwrap().games, 20);
    assert_eq!(catalogue.nets().unwrap()[0].shape, "p256");
    assert_eq!(catalogue.generation(1).unwrap().unwrap().settings["train"]["shape"], "p256");
    assert!(folder.refusal("selfplay").contains("`yonabe run`"));

    folder.run(&format!("{QUICK}|--generations|1"));
    assert!(catalogue.generation(1).unwrap().unwrap().verdict.is_some());
}

/// A copy of the run in `labelled`, whose training was killed after some of its pools.
fn killed_in_training(labelled: &Folder) -> Folder {
    let attempt = |_| {
        let folder = labelled.copy();
        let (catalogue, trainer) = (folder.catalogue(), folder.spawn(TRAIN));
        wait_closely("a pool is done", || catalogue.checkpoint().unwrap().is_some());
        drop(trainer);
        catalogue.training(1).unwrap().is_none().then_some(folder)
    };
    (0..10).find_map(attempt).expect("each training ended before it was killed")
}

#[test]
fn a_training_that_is_killed_goes_on_from_its_last_pool() {
    let unbroken = labelled_by_hand();
    unbroken.configure("[train]\nreuse = 8.0\npool = 8000");
    let killed = killed_in_training(&unbroken);

    // A training that began again would make the same net too, but would not see this change.
    let altered = killed.copy();
    let run = Run::open(&altered.run_dir()).unwrap();
    let mut file = run.store().checkpoint(run.catalogue().checkpoint().unwrap().unwrap()).unwrap();
    let (length, output_bias) = (file.len(), 32 * size_of::<f32>());
    file[length - output_bias..][..4].copy_from_slice(&1_f32.to_le_bytes());
    let id = run.store().put_checkpoint(&file).unwrap();
    run.catalogue().record_checkpoint(1, id, Spent::default()).unwrap();
    drop(run);

    let [unbroken, killed, altered] = [unbroken, killed, altered].map(|folder| {
        folder.run(TRAIN);
        folder.run("verify");
        let catalogue = folder.catalogue();
        let positions = catalogue.training(1).unwrap().unwrap().positions;
        (catalogue.generation(1).unwrap().unwrap().candidate.unwrap(), positions)
    });
    assert_eq!(killed, unbroken);
    assert!(altered.0 != unbroken.0 && altered.1 == unbroken.1);
}

#[test]
#[cfg(unix)]
fn a_hook_that_fails_counts_toward_the_retries_and_its_labels_go_to_the_next_candidate() {
    let folder = Folder::new();
    folder.configure("retries = 1\n[train]\ncommand = 'sh ../trainer.sh'");
    folder.write("trainer.sh", "echo 'no GPU tonight' >&2; exit 1");
    let findings = String::from_utf8(folder.command("doctor --quick").output().unwrap().stdout);
    assert!(findings.unwrap().contains("no GPU tonight"));
    assert!(folder.refusal(&format!("{QUICK}|--generations|1")).contains("`retries` is 1"));
    assert!(folder.run("status").contains("no GPU tonight"));

    let copy = r#"cd "$(dirname "$1")"; cp start.bin output.bin"#;
    folder.write("trainer.sh", copy);
    folder.run(&format!("{QUICK}|--generations|1"));
    let catalogue = folder.catalogue();
    let [first, _, third] = catalogue.generations().unwrap().try_into().unwrap();
    assert!(first.candidate.is_none() && third.verdict.is_some());
    let labels = catalogue.status().unwrap().unwrap().positions as f64;
    assert!(catalogue.training(3).unwrap().unwrap().positions as f64 > 15.0 * labels);
    folder.run("verify");
}
