//! The test starts itself as a worker, and kills that worker again and again.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use yonabe_storage::{Catalogue, Run, ShardKind};

use crate::samples::{self, SPENT, put_labels, put_positions};

const WORK_IN: &str = "YONABE_TEST_WORK_IN";
const NAME: &str = "crash::a_killed_process_loses_no_unit_and_counts_none_twice";

/// Recording positions is one step, and recording their labels is another.
fn steps_done(catalogue: &Catalogue) -> u32 {
    let shards = catalogue.shards(1).unwrap();
    shards.iter().map(|shard| if shard.kind == ShardKind::Labels { 2 } else { 1 }).sum()
}

/// Ends only when it is killed, or when nobody reads its output.
fn work(dir: &Path) {
    let run = Run::open(dir).unwrap();
    for step in steps_done(run.catalogue()).. {
        let (catalogue, unit) = (run.catalogue(), step / 2);
        match step % 2 {
            0 => catalogue.record_positions(1, unit, &put_positions(&run, unit.into()), SPENT),
            _ => catalogue.record_labels(1, unit, &put_labels(&run, unit.into()), SPENT),
        }
        .unwrap();
        println!("\ndone {}", step + 1);
    }
}

#[test]
fn a_killed_process_loses_no_unit_and_counts_none_twice() {
    if let Some(dir) = std::env::var_os(WORK_IN) {
        return work(dir.as_ref());
    }
    let (dir, _) = samples::run();
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..20 {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([NAME, "--exact", "--nocapture"]).env(WORK_IN, dir.path());
        let mut worker = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(worker.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut reports = lines.filter_map(|line| line.strip_prefix("done ")?.parse::<u32>().ok());
        let first = reports.next();
        std::thread::sleep(Duration::from_micros(rng.u64(..10_000)));
        worker.kill().unwrap();
        worker.wait().unwrap();
        let reported = reports.last().or(first).expect("the worker did nothing");

        let reader = Catalogue::open_read_only(dir.path()).unwrap();
        let done = steps_done(&reader);
        assert!(done == reported || done == reported + 1, "{done} of {reported}");
        // Labels that are taken back are a step with no time, and each start can find one.
        let untimed = f64::from(done) - reader.stage_times(None).unwrap()[0].wall_seconds;
        assert!((0.0..=reader.events(None, 99).unwrap().len() as f64).contains(&untimed));
        assert_eq!(reader.verify().unwrap().problems, [""; 0]);
    }
    let run = Run::open(dir.path()).unwrap();
    let files = std::fs::read_dir(dir.path().join("shards")).unwrap().count();
    assert_eq!(files, run.catalogue().all_shards().unwrap().len());
}
