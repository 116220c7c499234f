//! Whole generations on a GPU. A software device will do.

use yonabe_engine::Net;
use yonabe_storage::Stage;

use crate::daemon::QUICK;
use crate::support::{Folder, YONABE_USI, wait_until};

/// A narrow net, and a checkpoint every few steps.
fn on_the_gpu() -> Folder {
    let folder = Folder::new();
    folder.begin_from(&Net::random("kp64-16".parse().unwrap(), 1).to_bytes());
    folder.configure("train = { device = 'gpu', pool = 4000, reuse = 1.0 }");
    folder
}

fn trained_on(folder: &Folder, generation: u32) -> String {
    folder.catalogue().training(generation).unwrap().unwrap().device.unwrap().name
}

#[test]
#[ignore = "needs a GPU, or a software Vulkan device"]
fn a_generation_survives_a_kill_and_the_cores_play_the_next_one_meanwhile() {
    let folder = on_the_gpu();
    let daemon = folder.daemon(&format!("|--teacher|{YONABE_USI}"));
    let catalogue = folder.catalogue();
    wait_until("there is a checkpoint, and games have been played ahead", || {
        catalogue.checkpoint().unwrap().is_some() && !catalogue.shards_ahead().unwrap().is_empty()
    });
    drop(daemon);
    assert_eq!(catalogue.current_generation().unwrap().unwrap().number, 1);
    folder.run("verify");

    let ahead = catalogue.shards_ahead().unwrap();
    folder.run(&format!("{QUICK}|--generations|1|--teacher|{YONABE_USI}"));
    assert!(trained_on(&folder, 1).contains(" through "));
    folder.run(&format!("selfplay|--quick|--threads|2|--teacher|{YONABE_USI}"));
    assert!(ahead.iter().all(|it| catalogue.shards(2).unwrap().iter().any(|own| own.id == it.id)));
    assert_eq!(catalogue.generation_counts(2).unwrap().games, 12);
}

#[test]
#[ignore = "needs a GPU, or a software Vulkan device"]
fn a_lost_device_is_an_event_and_the_cpu_finishes_the_generation() {
    let folder = on_the_gpu();
    let words = format!("|--generations|1|--teacher|{YONABE_USI}");
    assert!(folder.daemon_with(&[("YONABE_TEST_UNPLUG_GPU", "1")], &words).finish());
    assert!(folder.has_event("the CPU has taken over the training"));
    assert_eq!(trained_on(&folder, 1), "the CPU");
    let generation = folder.catalogue().generation(1).unwrap().unwrap();
    assert!(generation.stage == Stage::Done && generation.verdict.is_some());
}

#[test]
fn a_run_that_insists_on_a_gpu_does_not_start_without_one() {
    let folder = on_the_gpu();
    let output = folder.command(QUICK).env("WGPU_BACKEND", "noop").output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && errors.contains("no GPU was found"), "{errors}");
}
