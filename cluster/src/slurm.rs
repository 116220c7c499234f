//! Slurm's commands.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use yonabe_stage::{Cancel, run_to_end};

use crate::spool::Array;
use crate::{Error, Queue, Settings, Spool};

/// For one command. None is cut short by a stop, or a job could be left that nobody knows of.
const TIMEOUT: Duration = Duration::from_secs(40);
/// The reasons that `sbatch` gives for too many queued jobs. Each task of an array counts as one.
const SUBMIT_LIMITS: [&str; 5] = [
    "AssocMaxSubmitJobLimit",
    "AssocGrpSubmitJobsLimit",
    "QOSMaxSubmitJobPerUserLimit",
    "QOSGrpSubmitJobsLimit",
    "MaxSubmitJobsPerAccount",
];

/// A Slurm cluster, as one spool uses it.
#[derive(Clone, Debug)]
pub struct Cluster {
    /// The `[cluster]` table.
    pub settings: Settings,
    /// Where the work's files are.
    pub spool: Spool,
    /// The command that [serves](crate::serve) a task. It is given the spool, the array and the task.
    pub worker: Vec<PathBuf>,
    /// Environment variables that jobs must not get.
    pub secrets: Vec<String>,
}

impl Cluster {
    /// Asks Slurm whether it would take a job under these settings, and submits none.
    pub fn dry_run(&self) -> Result<(), Error> {
        self.max_array_size()?;
        self.test(1, 1)
    }

    /// The largest array, of at most `most` tasks, that the site's limits on submitted jobs allow now.
    /// They can be set on a user, an account, a partition or a QOS, and other people's jobs may count
    /// toward them, so only Slurm can say.
    pub(crate) fn room(&self, most: usize, cpus: usize) -> usize {
        let fits = |&tasks: &usize| !matches!(self.test(tasks, cpus), Err(Error::SubmitLimit(_)));
        Vec::from_iter(1..=most).partition_point(fits)
    }

    fn test(&self, tasks: usize, cpus: usize) -> Result<(), Error> {
        let arguments =
            self.request(tasks, cpus).chain(["--test-only", "--wrap=true"].map(String::from));
        self.call("sbatch", arguments.map(OsString::from)).map(drop)
    }

    pub(crate) fn max_array_size(&self) -> Result<usize, Error> {
        let config = self.call("scontrol", ["show", "config"].map(OsString::from))?;
        let mut settings = config.lines().filter_map(|line| line.split_once('='));
        let size = settings.find(|(key, _)| key.trim() == "MaxArraySize");
        size.and_then(|(_, size)| size.trim().parse().ok())
            .filter(|&it| it > 0)
            .ok_or(Error::NoArrays)
    }

    pub(crate) fn submit(&self, array: &Array, cpus: usize) -> Result<(), Error> {
        let words =
            self.worker.iter().map(AsRef::as_ref).chain([self.spool.dir(), Path::new(&array.name)]);
        let words: Vec<_> = words.map(quote).collect();
        let script = format!("#!/bin/sh\nexec {} \"$SLURM_ARRAY_TASK_ID\"\n", words.join(" "));
        let script = self.spool.put_array(array, &script)?;
        // Slurm gives a meaning to every %, and %a is the task's number.
        let log = self
            .spool
            .log(array, '\0')
            .display()
            .to_string()
            .replace('%', "%%")
            .replace('\0', "%a");
        let arguments = self.request(array.tasks.len(), cpus).chain([format!("--output={log}")]);
        self.call("sbatch", arguments.map(OsString::from).chain([script.into()])).map(drop)
    }

    /// The user's own arguments come late enough to win over the limits, and not over the rest.
    fn request(&self, tasks: usize, cpus: usize) -> impl Iterator<Item = String> {
        let settings = &self.settings;
        let limits = [
            Some(format!("--time={}", settings.time_minutes)),
            Some(format!("--cpus-per-task={cpus}")),
            settings.partition.as_ref().map(|name| format!("--partition={name}")),
            settings.memory.as_ref().map(|size| format!("--mem={size}")),
        ];
        let essentials = [
            format!("--job-name={}", self.spool.job_name()),
            format!("--array=0-{}%{}", tasks - 1, settings.max_tasks),
            "--nodes=1".into(),
            "--ntasks=1".into(),
            // Slurm may hold a requeued task for good, so a pre-empted one is sent again from here.
            "--no-requeue".into(),
        ];
        limits.into_iter().flatten().chain(settings.sbatch.clone()).chain(essentials)
    }

    /// Brings the part of `queue` that Slurm knows up to date.
    pub(crate) fn poll(&self, queue: &mut Queue) -> Result<(), Error> {
        let name = format!("--name={}", self.spool.job_name());
        let arguments = ["--me", "--all", "--array", "--noheader", "--format=%F|%T|%r", &name];
        let table = self.call("squeue", arguments.map(OsString::from))?;
        (queue.running, queue.pending, queue.reason) = (0, 0, None);
        for row in table.lines() {
            let [job, state, reason] = row.trim().splitn(3, '|').collect::<Vec<_>>()[..] else {
                continue;
            };
            match state {
                "COMPLETING" => continue,
                "PENDING" | "SUSPENDED" => {
                    queue.pending += 1;
                    queue.reason.get_or_insert_with(|| format!("{reason:.200}"));
                }
                _ => queue.running += 1,
            }
            queue.job = job.parse().ok();
        }
        Ok(())
    }

    /// Cancels every job of this spool, whoever submitted it.
    pub fn cancel_jobs(&self) -> Result<(), Error> {
        self.call("scancel", [format!("--name={}", self.spool.job_name()).into()])?;
        self.spool.drop_array();
        Ok(())
    }

    fn call(
        &self,
        program: &'static str,
        arguments: impl IntoIterator<Item = OsString>,
    ) -> Result<String, Error> {
        let mut command = Command::new(program);
        command.args(arguments);
        // The user's habits must not hide our jobs, and Slurm keeps a job's environment in its files.
        let is_filter = |name: &String| name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_");
        let filters =
            std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(is_filter);
        for name in filters.chain(self.secrets.iter().cloned()) {
            command.env_remove(name);
        }
        run_to_end(command, TIMEOUT, &Cancel::default()).map_err(|cause| {
            let text = cause.to_string();
            match SUBMIT_LIMITS.iter().find(|&limit| text.contains(limit)) {
                Some(&limit) => Error::SubmitLimit(limit.into()),
                None => Error::Slurm { program, cause },
            }
        })
    }
}

fn quote(word: &Path) -> String {
    format!("'{}'", word.display().to_string().replace('\'', r"'\''"))
}
