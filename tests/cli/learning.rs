//! Stages by hand, training that resumes, and the user's own trainer.

use yonabe_storage::Stage;

use crate::daemon::QUICK;
use crate::support::{Folder, YONABE_USI, wait_closely};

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

#[test]
fn a_training_that_is_killed_goes_on_from_its_last_pool() {
    let folder = labelled_by_hand();
    folder.configure("[train]\nreuse = 8.0\npool = 8000");
    let catalogue = folder.catalogue();
    let trainer = folder.spawn("train --quick");
    wait_closely("a pool is done", || catalogue.checkpoint().unwrap().is_some());
    drop(trainer);

    if catalogue.current_generation().unwrap().unwrap().stage == Stage::Train {
        folder.run("train --quick");
    }
    let labels = catalogue.generation_counts(1).unwrap().labels() as f64;
    let training = catalogue.training(1).unwrap().unwrap();
    assert!((7.5..8.5).contains(&(training.positions as f64 / labels)));
    assert!(training.loss_curve[0].loss > 3.0 * training.loss_curve.last().unwrap().loss);
    folder.run("verify");
}

#[test]
#[cfg(unix)]
fn a_hook_that_fails_costs_one_candidate_and_its_labels_go_to_the_next() {
    let folder = Folder::new();
    folder.configure("[train]\ncommand = 'sh ../trainer.sh'");
    folder.write("trainer.sh", "echo 'no GPU tonight' >&2; exit 1");
    let findings = String::from_utf8(folder.command("doctor --quick").output().unwrap().stdout);
    assert!(findings.unwrap().contains("no GPU tonight"));
    folder.run(&format!("{QUICK}|--generations|1"));
    assert!(folder.has_event("no GPU tonight"));

    let copy = r#"cd "$(dirname "$1")"; cp start.bin output.bin"#;
    folder.write("trainer.sh", copy);
    folder.run(&format!("{QUICK}|--generations|1"));
    let catalogue = folder.catalogue();
    let [first, second] = catalogue.generations().unwrap().try_into().unwrap();
    assert!(first.candidate.is_none() && second.verdict.is_some());
    let labels = catalogue.status().unwrap().unwrap().positions as f64;
    assert!(catalogue.training(2).unwrap().unwrap().positions as f64 > 15.0 * labels);
    folder.run("verify");
}
