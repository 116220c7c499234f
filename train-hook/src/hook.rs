//! Handing a job to the user's own trainer. `docs/hook.md` is the contract.

mod data_set;

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use serde_json::json;
use yonabe_engine::{Net, NetFormat};
use yonabe_records::Example;
use yonabe_stage::files::FileError;
use yonabe_stage::{CommandLine, ProgramError, run_to_end};

use self::data_set::DataSet;
use crate::data::{Census, Loader};
use crate::loss::UNIT;
use crate::{Error, HookError, Job, Trained};

const VERSION: u32 = 1;
/// The folder of the job in hand.
const JOB: &str = "job";
/// The share of the room that is kept for a second copy of the positions that have results.
const RESULTS_ROOM: f64 = 0.2;

/// The user's trainer, and what it is handed besides the data.
pub struct Hook<'a> {
    /// The program and its arguments.
    pub command: &'a str,
    /// Where it runs.
    pub here: &'a Path,
    /// The net to go on from, if there is one.
    pub start: Option<&'a Net>,
    /// The most bytes of positions that may be written.
    pub room: u64,
    /// The threads that it may keep busy.
    pub threads: usize,
}

impl Hook<'_> {
    /// Deletes the files of any job in `dir` that a kill cut short.
    pub fn tidy(dir: &Path) -> Result<(), FileError> {
        clear(&dir.join(JOB))
    }
}

impl Job<'_> {
    /// Has `hook` train the candidate, with its files in `dir`. Only `dir/state` outlasts this.
    pub fn delegate(&self, hook: &Hook, dir: &Path) -> Result<Trained, Error> {
        let dir = std::path::absolute(dir).map_err(FileError::of("find", dir))?;
        let (job_dir, state) = (dir.join(JOB), dir.join("state"));
        clear(&job_dir)?;
        for folder in [&job_dir, &state] {
            fs::create_dir_all(folder).map_err(FileError::of("create", folder))?;
        }
        let trained = self.run_in(hook, &job_dir, &state);
        let cleared = clear(&job_dir);
        trained.and_then(|trained| Ok(cleared.map(|()| trained)?))
    }

    fn run_in(&self, hook: &Hook, job_dir: &Path, state: &Path) -> Result<Trained, Error> {
        let Self { settings, .. } = self;
        let [start, output, description] =
            ["start.bin", "output.bin", "job.json"].map(|it| job_dir.join(it));

        // What does not fit on the disk is made up for by going through the file again.
        let room = hook.room as f64 / Example::PSV_BYTES as f64;
        let (wanted, fitting) =
            (self.window.positions(settings) as f64, room * (1.0 - RESULTS_ROOM));
        let epochs = (wanted / fitting.max(1.0)).max(1.0);
        let loader = Loader::new(self, 1.0 / epochs)?;
        let mut train = DataSet::create(job_dir, "train", (room - wanted / epochs) as u64)?;
        let census = self.write_pools(&loader, &mut train)?;
        let mut holdout = DataSet::create(job_dir, "holdout", u64::MAX)?;
        holdout.write(&loader.holdout)?;
        // The job's data does not say what is threatened.
        let plain = hook.start.map(Net::without_threats);
        let start_file = plain.as_ref().map(|net| {
            let foreign =
                NetFormat::foreign(net.shape()).and_then(|format| net.export(format).ok());
            foreign.unwrap_or_else(|| net.to_bytes())
        });
        start_file.map(|file| write(&start, &file)).transpose()?;

        let mut job = json!({
            "version": VERSION,
            "train": train.description(),
            "holdout": holdout.description(),
            "epochs": epochs,
            "shape": plain.as_ref().map_or(settings.first_shape(), Net::shape).to_string(),
            "start": hook.start.map(|net| json!({ "file": start, "fv_scale": net.scale().over })),
            "loss": { "unit": UNIT, "huber_weight": self.loss().huber_weight },
            "seed": self.seed.0 as u32,
            "threads": hook.threads,
            "state": state,
            "output": output,
        });
        job["train"]["bands"] = json!(census.bands());
        let positions = train.positions();
        drop((train, holdout));
        write(&description, format!("{job:#}").as_bytes())?;
        self.progress.note("train.command is at work");
        self.run(hook, &description)?;

        let net = Net::load(&output).map_err(HookError::Net)?;
        let positions = (positions as f64 * epochs) as u64;
        Ok(Trained { positions, ..self.finish(&net, &loader, &census)? })
    }

    fn write_pools(&self, loader: &Loader, set: &mut DataSet) -> Result<Census, Error> {
        let mut census = Census::default();
        for pool in (0..).map_while(|index| loader.pool(index).transpose()) {
            let pool = pool?;
            census.add(&pool.census);
            for samples in pool.samples.chunks(1 << 16) {
                self.cancel.check()?;
                set.write(samples)?;
                self.progress.advance(samples.len() as u64);
            }
        }
        Ok(census)
    }

    fn run(&self, hook: &Hook, description: &Path) -> Result<(), Error> {
        let here = std::path::absolute(hook.here).map_err(FileError::of("find", hook.here))?;
        let line = CommandLine::parse(hook.command, &here).map_err(HookError::Command)?;
        let mut command = line.command(&here);
        command.arg(description).env("OMP_NUM_THREADS", hook.threads.to_string());
        let limit = Duration::from_secs_f64(60.0 * self.settings.timeout_minutes);
        match run_to_end(command, limit, self.cancel) {
            Ok(_) => Ok(()),
            Err(ProgramError::Cancelled(cancelled)) => Err(cancelled.into()),
            Err(error) => Err(HookError::Program(error).into()),
        }
    }
}

fn write(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    fs::write(path, contents).map_err(FileError::of("write", path))
}

fn clear(folder: &Path) -> Result<(), FileError> {
    match fs::remove_dir_all(folder) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.map_err(FileError::of("remove", folder)),
    }
}
