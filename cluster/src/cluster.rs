//! The daemon's side: seeing a batch of units through the queue.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::spool::Array;
use crate::{Error, Output, Queue, Settings, Spool};

/// Between looks at the spool, which trouble nobody but the file server.
const TICK: Duration = Duration::from_millis(250);
/// An array is over once the queue has been without it at this many looks in a row. A file system
/// can take longer than Slurm to show that a task has finished.
const EMPTY_LOOKS: u32 = 2;
/// The controller may be out of reach for this many looks in a row. Jobs go on without it.
const BLIND_LOOKS: u32 = 20;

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
        let mut see_through = || {
            while batch.collect(&mut arrive)? {
                on_tick(&batch.queue)?;
                batch.attend()?;
                std::thread::sleep(TICK);
            }
            Ok(batch.waiting.len())
        };
        let outcome = see_through();
        match batch.recall() {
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
    flight: Option<Flight>,
    max_array_size: Option<usize>,
    queue: Queue,
}

struct Unit {
    index: usize,
    failures: u32,
}

struct Flight {
    array: Array,
    /// Its units that have not been heard of.
    expected: HashSet<String>,
    next_look: Instant,
    empty_looks: u32,
    blind_looks: u32,
}

impl<'a> Batch<'a> {
    fn begin(cluster: &'a Cluster, units: &[impl Serialize], cpus: usize) -> Result<Self, Error> {
        let describe =
            |(index, unit)| Ok((cluster.spool.describe(unit)?, Unit { index, failures: 0 }));
        let waiting =
            units.iter().enumerate().map(describe).collect::<Result<BTreeMap<_, _>, Error>>()?;
        cluster.spool.keep_only(&waiting.keys().collect())?;
        let queue = Queue { units: waiting.len() as u64, ..Queue::default() };
        let mut batch = Self { cluster, cpus, waiting, flight: None, max_array_size: None, queue };
        if let Some(array) = cluster.spool.array()? {
            match batch.follow(array) {
                0 => batch.flight = cluster.cancel_jobs().map(|()| None)?,
                found => tracing::info!("{found} units are with the cluster from before"),
            }
        }
        Ok(batch)
    }

    /// Returns how many of the array's units are waited for.
    fn follow(&mut self, array: Array) -> usize {
        let units = array.tasks.iter().flatten().filter(|&name| self.waiting.contains_key(name));
        let expected = units.cloned().collect();
        let flight =
            Flight { array, expected, next_look: Instant::now(), empty_looks: 0, blind_looks: 0 };
        self.flight.insert(flight).expected.len()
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
            self.flight.iter_mut().for_each(|flight| drop(flight.expected.take(&name)));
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

    /// Sends off the next array, or looks after the one that is out.
    fn attend(&mut self) -> Result<(), Error> {
        let Some(flight) = self.flight.as_mut().filter(|flight| !flight.expected.is_empty()) else {
            return self.launch();
        };
        if Instant::now() < flight.next_look {
            return Ok(());
        }
        flight.next_look =
            Instant::now() + Duration::from_secs_f64(self.cluster.settings.poll_seconds);
        if let Err(error) = self.cluster.look(&mut self.queue) {
            flight.blind_looks += 1;
            tracing::warn!("the queue cannot be seen: {error}");
            return if flight.blind_looks < BLIND_LOOKS { Ok(()) } else { Err(error) };
        }
        let is_empty = self.queue.running + self.queue.pending == 0;
        (flight.blind_looks, flight.empty_looks) =
            (0, if is_empty { flight.empty_looks + 1 } else { 0 });
        if flight.empty_looks >= EMPTY_LOOKS { self.write_off() } else { Ok(()) }
    }

    fn launch(&mut self) -> Result<(), Error> {
        let Settings { max_tasks, units_per_task, .. } = self.cluster.settings;
        let most = self.max_array_size.map_or_else(|| self.cluster.max_array_size(), Ok)?;
        self.max_array_size = Some(most);
        let mut names: Vec<_> = self.waiting.keys().cloned().collect();
        names.sort_by_key(|name| self.waiting[name].index);
        let each = names.len().div_ceil(max_tasks.min(most)).min(units_per_task);
        let array = Array::new(names.chunks(each).take(most).map(Vec::from).collect());
        self.cluster.spool.drop_array();
        let submitted = self.cluster.submit(&array, self.cpus);
        // Even a submission that seems to have failed may be in the queue.
        self.follow(array);
        submitted
    }

    /// The array has left the queue without some of its results. Only the first unit that a task
    /// has not finished is blamed, since the others had no chance.
    fn write_off(&mut self) -> Result<(), Error> {
        let Some(Flight { array, expected, .. }) = self.flight.take() else { return Ok(()) };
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
    fn recall(&self) -> Result<(), Error> {
        if self.flight.as_ref().is_some_and(|flight| !flight.expected.is_empty()) {
            return self.cluster.cancel_jobs();
        }
        self.cluster.spool.drop_array();
        Ok(())
    }
}
