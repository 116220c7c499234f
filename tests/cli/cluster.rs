//! The daemon's side of a cluster, against scripts that stand in for Slurm's commands.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use yonabe_records::ShardId;

use crate::daemon::QUICK;
use crate::support::{Folder, YONABE, YONABE_USI};

/// Runs every task at once and twice over, and notes its arguments and environment. If there is a
/// script `room`, that says how many more jobs the site allows, and each task counts as one.
const SBATCH: &str = r#"
for argument; do case $argument in --array=*) last=${argument#*-*-*-} ;; esac; done
if [ -e room ] && [ "${last%\%*}" -ge "$(./room)" ]; then
    echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2
    echo 'sbatch: error: Batch job submission failed: Job violates accounting/QOS policy' >&2
    exit 1
fi
case "$*" in *--test-only*) exit ;; esac
echo "$* $MY_TOKEN" >>calls
for task in $(seq 0 "${last%\%*}") 0; do SLURM_ARRAY_TASK_ID=$task sh "$argument"; done
true"#;

impl Folder {
    fn script(&self, name: &str, text: &str) {
        self.write(name, format!("#!/bin/sh\n{text}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Standard error of a quick generation, and whether it succeeded.
    fn on_stand_ins(&self, settings: &str, more: &str) -> (String, bool) {
        for (name, text) in [
            ("sbatch", SBATCH),
            ("scontrol", "echo 'MaxArraySize = 2'"),
            ("squeue", ""),
            ("scancel", ""),
        ] {
            self.script(&format!("bin/{name}"), text);
        }
        self.configure(&format!(
            "retries = 0\n[cluster]\nscheduler = 'slurm'\npoll_seconds = 0.1\n{settings}"
        ));
        let mut command = self.command(&format!("{QUICK}|--generations|1{more}"));
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        let output = command.env("PATH", path).env("MY_TOKEN", "hunter2hunter2").output().unwrap();
        (String::from_utf8_lossy(&output.stderr).into(), output.status.success())
    }

    pub fn shard_ids(&self, generation: u32) -> Vec<ShardId> {
        self.catalogue().shards(generation).unwrap().iter().map(|shard| shard.id).collect()
    }
}

#[test]
fn arrays_keep_to_the_limits_and_give_the_shards_and_the_verdict_of_a_local_run() {
    let (here, there) = (Folder::new(), Folder::new());
    let more = format!("|--seed|7|--teacher|{YONABE_USI}");
    here.run(&format!("{QUICK}|--generations|1{more}"));
    let (log, is_done) =
        there.on_stand_ins("partition = 'short'\nmax_tasks = 3\nunits_per_task = 1", &more);
    assert!(is_done, "{log}");
    assert_eq!(here.shard_ids(1), there.shard_ids(1));
    let [ours, theirs] = [&here, &there].map(|it| it.catalogue().generation(1).unwrap().unwrap());
    assert_eq!((ours.candidate, ours.verdict), (theirs.candidate, theirs.verdict));

    let calls = String::from_utf8(there.read("calls")).unwrap();
    let is_within = |call: &str| call.contains("--array=0-1%3") || call.contains("--array=0-0%3");
    assert!(
        calls.lines().all(|call| is_within(call) && call.contains("--partition=short")),
        "{calls}"
    );
    assert!(calls.lines().count() >= 3 && !calls.contains("hunter2"), "{calls}");
    assert!(!there.path("yonabe-run/cluster").exists());
}

#[test]
fn a_limit_on_submitted_jobs_is_waited_out_and_then_kept_to_and_costs_no_attempt() {
    let folder = Folder::new();
    folder.script("room", "echo >>asked\n[ $(wc -l <asked) -le 4 ] && echo 0 || echo 1");
    let (log, is_done) = folder.on_stand_ins("attempts = 1", "");
    assert!(is_done && log.contains("Slurm takes no more jobs"), "{log}");
    let calls = String::from_utf8(folder.read("calls")).unwrap();
    assert!(calls.lines().all(|call| call.contains("--array=0-0%")), "{calls}");
    assert_eq!(folder.catalogue().generation_counts(1).unwrap().games, 12);
}

#[test]
fn a_task_that_dies_or_leaves_half_a_file_is_sent_again() {
    let folder = Folder::new();
    let spoil = r#"for file in "$2"/results/*; do truncate -s -9 "$file"; done"#;
    let worker = format!(
        "echo >>starts\ncase $(wc -l <starts) in 1|3) exit 1 ;; 2) '{YONABE}' \"$@\"; {spoil} ;; *) exec '{YONABE}' \"$@\" ;; esac"
    );
    folder.script("worker", &worker);
    let (log, is_done) = folder.on_stand_ins("command = './worker'", "");
    assert!(
        is_done && log.contains("its shard is truncated") && log.contains("left no result"),
        "{log}"
    );
    assert_eq!(folder.catalogue().generation_counts(1).unwrap().games, 12);
    folder.run("verify");
}

#[test]
fn a_worker_of_another_version_or_with_another_teacher_is_refused() {
    let alter = |folder: &str| format!(r#"sed -i '1s/^{{"version":"/&9/' "$2"/{folder}/*"#);
    let other_net =
        format!("(echo setoption name EvalFile value handwritten; cat) | '{YONABE_USI}'");
    for (worker, teacher, cause) in [
        (format!("{}; '{YONABE}' \"$@\"", alter("units")), "", "install one version everywhere"),
        (format!("'{YONABE}' \"$@\"; {}", alter("results")), "", "install one version everywhere"),
        (format!("'{YONABE}' \"$@\""), other_net.as_str(), "differs from the daemon's"),
    ] {
        let folder = Folder::new();
        folder.script("worker", &worker);
        folder.script(
            "teacher",
            &format!("[ -n \"$SLURM_ARRAY_TASK_ID\" ] || exec '{YONABE_USI}'\n{teacher}"),
        );
        let (log, is_done) =
            folder.on_stand_ins("command = './worker'\nattempts = 2", "|--teacher|./teacher");
        assert!(!is_done && log.contains("failed 2 times") && log.contains(cause), "{log}");
        assert_eq!(folder.json("status --json")["positions"], 0);
    }
}
