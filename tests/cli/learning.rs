//! Stages by hand, training that resumes, and the user's own trainer.

use yonabe_storage::{Run, Spent};
use yonabe_train_hook::Checkpoint;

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
    // The last weight is the output's bias, and each weight has two moments after them all.
    let shape = Checkpoint::from_bytes(&file).unwrap().shape();
    let weights: usize = shape.layers().map(|(inputs, outputs)| (inputs + 1) * outputs).sum();
    let output_bias = file.len() - (2 * weights + 1) * size_of::<f32>();
    file[output_bias..][..4].copy_from_slice(&1_f32.to_le_bytes());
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

#[test]
fn with_no_teacher_each_candidate_learns_from_all_the_games_since_the_last_promotion() {
    let folder = Folder::new();
    folder.configure(
        "[generation]\ngames = 8\n[selfplay]\nnodes = 40\n[gate]\nnodes = 100\nmax_games = 4\nanchor_share = 0.0",
    );
    let log = folder.run("run --listen off --threads 2 --generations 2");
    assert!(
        log.contains("learns from its own games") && log.contains("nodes is 200, not 40"),
        "{log}"
    );
    let catalogue = folder.catalogue();
    let [first, second] =
        [1, 2].map(|number| catalogue.training(number).unwrap().unwrap().positions);
    assert!(second > first * 3 / 2, "{first}, {second}");
    assert!(
        catalogue
            .nets()
            .unwrap()
            .iter()
            .filter_map(|net| net.parent)
            .all(|it| Some(it) == catalogue.champion().unwrap().net())
    );
    assert_eq!(folder.json("sources --json")[0]["name"], "the champion");
    assert!(folder.run("net compare kp64 p64 --games 2 --movetime 1").contains('±'));

    let settings = String::from_utf8(folder.read("yonabe-run/yonabe.toml")).unwrap();
    folder.configure(&format!("train.window = 1\n{settings}"));
    folder.run("run --listen off --threads 2 --generations 1");
    assert!(catalogue.training(3).unwrap().unwrap().positions < second);
}

#[test]
fn shapes_can_be_compared_on_a_runs_labels_and_one_distilled_from_another() {
    let folder = labelled_by_hand();
    let compare = "net compare kp64 kp64-mirrored-pairwise-16 --games 2 --movetime 1 --out nets";
    let table = folder.run(compare);
    assert!(table.contains("kp64-mirrored-pairwise-16 ") && table.contains('±'), "{table}");
    assert_eq!(folder.json("net info nets/kp64.nnue --json")["shape"], "kp64");
    assert!(folder.refusal(compare).contains("kp64.nnue is there already"));
    assert!(folder.refusal("net compare p64 p64 --out nets").contains("p64 is named twice"));
    folder.run("net distil shipped small.nnue --shape p64-squared --games 3");
    assert_eq!(folder.json("net info small.nnue --json")["shape"], "p64-squared");
    assert!(folder.refusal("net convert small.nnue small.bin").contains("net distil"));
    assert!(folder.refusal("net distil shipped other --shape kp100").contains("multiple of 64"));
}

#[test]
fn a_tuning_that_is_killed_resumes_to_the_same_values_and_refuses_other_settings() {
    let (folder, tune) = (Folder::new(), "--games 48 --nodes 50 --only lmr_ --concurrency 1");
    let whole = folder.run(&format!("tune whole {tune}"));
    assert!(whole.contains("lmr_check") && !whole.contains("razor"), "{whole}");
    let tuner = folder.spawn(&format!("tune broken {tune}"));
    wait_closely("a round is saved", || folder.path("broken/tune.json").exists());
    drop(tuner);
    folder.run(&format!("tune broken {tune}"));
    assert!(folder.read("broken/tune.json") == folder.read("whole/tune.json"));
    assert!(String::from_utf8(folder.read("whole/tune.html")).unwrap().contains("lmr_check"));
    assert!(folder.refusal("tune whole --games 48 --nodes 60").contains("other settings"));
}
