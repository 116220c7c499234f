//! The daemon's side: submitting a batch of units until each has a result.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::spool::Array;
use crate::{Cluster, Error, Output, Queue, Settings};

/// Between looks at the spool. Another machine's write to a shared file system cannot wake us.
const TICK: Duration = Duration::from_millis(250);
/// An array is over once the queue has been without it at this many polls in a row. A file system
/// can take longer than Slurm to show that a task has finished.
const EMPTY_POLLS: u32 = 2;
/// The controller may be out of reach for this many polls in a row. Jobs go on without it.
const FAILED_POLLS: u32 = 20;

/// What the caller makes of a unit's output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// It has been stored.
    Taken,
    /// It has, and the units that have yet to arrive are not wanted.
    Enough,
    /// It is unsound for this reason, so the unit has to be done again.
    Refused(String),
}

impl Cluster {
    /// Has `units` done by tasks of `cpus` cores, and hands each output to `arrive` once, with its
    /// index. `on_tick` sees the queue several times a second, and can break the work off. Returns how many
    /// units were left out.
    ///
    /// Jobs for these units that are in the queue already are waited for. However this returns, it
    /// leaves none there.
    pub fn run<U: Serialize, E: From<Error>>(
        &self,
        units: &[U],
        cpus: usize,
        on_tick: impl Fn(&Queue) -> Result<(), E>,
        mut arrive: impl FnMut(usize, Output) -> Result<Arrival, E>,
    ) -> Result<usize, E> {
        let mut batch = Batch::begin(self, units, cpus)?;
        let mut work = || {
            while batch.collect(&mut arrive)? {
                on_tick(&batch.queue)?;
                batch.step()?;
                std::thread::sleep(TICK);
            }
            Ok(batch.waiting.len())
        };
        let outcome = work();
        match batch.cancel() {
            Ok(()) if outcome.is_ok() => self.spool.clear(),
            Ok(()) => {}
            Err(error) => tracing::warn!("jobs may be left in the queue: {error}"),
        }
        outcome
    }
}

struct Batch<'a> {
    cluster: &'a Cluster,
    cpus: usize,
    /// The units that have yet to arrive, by name.
    waiting: BTreeMap<String, Unit>,
    /// There is one array in the queue at a time, so that its throttle is the whole limit.
    submission: Option<Submission>,
    max_array_size: Option<usize>,
    /// Set while the user's other jobs take all the room that the site's limits leave.
    next_submit: Option<Instant>,
    queue: Queue,
}

struct Unit {
    index: usize,
    failures: u32,
}

struct Submission {
    array: Array,
    /// Its units that have not been heard of.
    expected: HashSet<String>,
    next_poll: Instant,
    empty_polls: u32,
    failed_polls: u32,
}

impl<'a> Batch<'a> {
    fn begin(cluster: &'a Cluster, units: &[impl Serialize], cpus: usize) -> Result<Self, Error> {
        let describe =
            |(index, unit)| Ok((cluster.spool.describe(unit)?, Unit { index, failures: 0 }));
        let waiting =
            units.iter().enumerate().map(describe).collect::<Result<BTreeMap<_, _>, Error>>()?;
        cluster.spool.keep_only(&waiting.keys().collect())?;
        let queue = Queue { units: waiting.len() as u64, ..Queue::default() };
        let mut batch = Self {
            cluster,
            cpus,
            waiting,
            submission: None,
            max_array_size: None,
            next_submit: None,
            queue,
        };
        if let Some(array) = cluster.spool.array()? {
            match batch.follow(array) {
                0 => batch.submission = cluster.cancel_jobs().map(|()| None)?,
                found => tracing::info!("{found} units are with the cluster from before"),
            }
        }
        Ok(batch)
    }

    /// Returns how many of the array's units are waited for.
    fn follow(&mut self, array: Array) -> usize {
        let units = array.tasks.iter().flatten().filter(|&name| self.waiting.contains_key(name));
        let expected = units.cloned().collect();
        let submission = Submission {
            array,
            expected,
            next_poll: Instant::now(),
            empty_polls: 0,
            failed_polls: 0,
        };
        self.submission.insert(submission).expected.len()
    }

    /// Takes in the results that have come, and says whether any more are wanted.
    fn collect<E: From<Error>>(
        &mut self,
        arrive: &mut impl FnMut(usize, Output) -> Result<Arrival, E>,
    ) -> Result<bool, E> {
        let (spool, mut wants_more) = (&self.cluster.spool, true);
        for name in spool.results().map_err(Error::from)? {
            let Some(unit) = self.waiting.get(&name) else { continue };
            let arrival = match spool.result(&name).map_err(Error::from)? {
                Ok(output) => arrive(unit.index, output)?,
                Err(cause) => Arrival::Refused(cause),
            };
            self.submission.iter_mut().for_each(|submission| drop(submission.expected.take(&name)));
            if let Arrival::Refused(cause) = arrival {
                spool.discard_result(&name).map_err(Error::from)?;
                self.fail(&name, cause)?;
            } else {
                wants_more &= arrival == Arrival::Taken;
                self.waiting.remove(&name);
                self.queue.done += 1;
                spool.retire(&name).map_err(Error::from)?;
            }
        }
        Ok(wants_more && !self.waiting.is_empty())
    }

    /// Submits the next array, or polls the one that is in the queue.
    fn step(&mut self) -> Result<(), Error> {
        let Some(submission) =
            self.submission.as_mut().filter(|submission| !submission.expected.is_empty())
        else {
            return self.submit();
        };
        if Instant::now() < submission.next_poll {
            return Ok(());
        }
        submission.next_poll = Instant::now() + self.cluster.settings.poll();
        if let Err(error) = self.cluster.poll(&mut self.queue) {
            submission.failed_polls += 1;
            tracing::warn!("the queue cannot be seen: {error}");
            return if submission.failed_polls < FAILED_POLLS { Ok(()) } else { Err(error) };
        }
        let is_empty = self.queue.running + self.queue.pending == 0;
        (submission.failed_polls, submission.empty_polls) =
            (0, if is_empty { submission.empty_polls + 1 } else { 0 });
        if submission.empty_polls >= EMPTY_POLLS { self.fail_missing() } else { Ok(()) }
    }

    fn submit(&mut self) -> Result<(), Error> {
        if self.next_submit.is_some_and(|time| Instant::now() < time) {
            return Ok(());
        }
        let mut most = self.max_array_size.map_or_else(|| self.cluster.max_array_size(), Ok)?;
        self.max_array_size = Some(most);
        while most > 0 {
            let array = self.next_array(most);
            self.cluster.spool.drop_array();
            match self.cluster.submit(&array, self.cpus) {
                Err(Error::SubmitLimit(limit)) => {
                    most = self.cluster.room(array.tasks.len() - 1, self.cpus);
                    self.queue.reason = Some(limit);
                }
                submitted => {
                    // Even a submission that seems to have failed may be in the queue.
                    self.follow(array);
                    self.next_submit = None;
                    return submitted;
                }
            }
        }
        self.cluster.spool.drop_array();
        (self.queue.job, self.queue.running, self.queue.pending) = (None, 0, 0);
        if self.next_submit.replace(Instant::now() + self.cluster.settings.poll()).is_none() {
            tracing::warn!("Slurm takes no more jobs until some of your others have ended");
        }
        Ok(())
    }

    /// The first of the waiting units, in at most `most` tasks.
    fn next_array(&self, most: usize) -> Array {
        let Settings { max_tasks, units_per_task, .. } = self.cluster.settings;
        let mut names: Vec<_> = self.waiting.keys().cloned().collect();
        names.sort_by_key(|name| self.waiting[name].index);
        let each = names.len().div_ceil(max_tasks.min(most)).min(units_per_task);
        Array::new(names.chunks(each).take(most).map(Vec::from).collect())
    }

    /// The array has left the queue without some of its results. Only the first unit that a task
    /// has not finished is blamed, since the others had no chance.
    fn fail_missing(&mut self) -> Result<(), Error> {
        let Some(Submission { array, expected, .. }) = self.submission.take() else {
            return Ok(());
        };
        for (task, units) in array.tasks.iter().enumerate() {
            let Some(name) = units.iter().find(|&name| expected.contains(name)) else { continue };
            let log = fs::read(self.cluster.spool.log(&array, task)).unwrap_or_default();
            let log = String::from_utf8_lossy(&log);
            let last_words = log.lines().rfind(|line| !line.trim().is_empty());
            self.fail(
                name,
                match last_words {
                    Some(words) => format!("its task ended with no result\n  | {words:.200}"),
                    None => {
                        "its task left no result and no log; it was cancelled, or its node cannot \
                         see the run's directory"
                            .into()
                    }
                },
            )?;
        }
        Ok(())
    }

    fn fail(&mut self, name: &str, cause: String) -> Result<(), Error> {
        let unit = self.waiting.get_mut(name).expect("only a unit that is waited for fails");
        unit.failures += 1;
        if unit.failures >= self.cluster.settings.attempts {
            return Err(Error::KeepsFailing { attempts: unit.failures, cause });
        }
        self.queue.retries += 1;
        tracing::warn!("a unit will be sent to the cluster again: {cause}");
        Ok(())
    }

    /// Cancels whatever is still out.
    fn cancel(&self) -> Result<(), Error> {
        if self.submission.as_ref().is_some_and(|submission| !submission.expected.is_empty()) {
            return self.cluster.cancel_jobs();
        }
        self.cluster.spool.drop_array();
        Ok(())
    }
}
