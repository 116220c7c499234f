//! Teachers shared between threads.

use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, thread};

use yonabe_engine::{Evaluator, Position};
use yonabe_records::{Origin, Record, Shard, TeacherInfo};
use yonabe_stage::{Cancel, Progress, Silent};

use crate::outcome::Outcome;
use crate::profile::{Labeller, Profile};
use crate::{Champion, Magnitude, RelabelError, Rescaling, Settings, Summary, Teacher};

/// As many copies of one teacher as there are threads that use it at once.
///
/// Their processes wait between units, and end when the pool is dropped.
pub struct Pool {
    profile: Profile,
    idle: Mutex<Vec<Teacher>>,
    /// Held by the thread whose turn it is, if the teacher has a GPU.
    gpu: Mutex<()>,
    may_double: bool,
}

impl Pool {
    /// Starts the first [`Teacher`], so that one that does not work is found out at once.
    pub fn start(
        settings: &Settings,
        champion: &Champion,
        cancel: &Cancel,
    ) -> Result<Self, RelabelError> {
        let first = Teacher::start(settings, champion, cancel)?;
        let pool = Self::of(first.profile.clone());
        pool.idle().push(first);
        Ok(pool)
    }

    fn of(profile: Profile) -> Self {
        Self { profile, idle: Mutex::default(), gpu: Mutex::default(), may_double: false }
    }

    /// See [`Teacher::info`].
    pub fn info(&self) -> &TeacherInfo {
        &self.profile.identity.info
    }

    /// See [`Teacher::has_static_labels`].
    pub fn has_static_labels(&self) -> bool {
        self.profile.identity.static_labels
    }

    /// What puts the teacher's scores on the run's scale. Its labels have had that done.
    pub fn rescaling(&self) -> Rescaling {
        self.profile.rescaling()
    }

    /// The same teacher for a run on this scale, and not the usual one.
    pub fn on_scale(mut self, scale: Magnitude) -> Self {
        self.profile.scale = scale;
        self.idle().iter_mut().for_each(|teacher| teacher.profile.scale = scale);
        self
    }

    /// The scale of its labels.
    pub fn scale(&self) -> Magnitude {
        self.profile.scale
    }

    /// Whether the teacher is the champion's own search.
    pub fn is_built_in(&self) -> bool {
        matches!(self.profile.labeller, Labeller::BuiltIn)
    }

    /// Runs `work` with the teacher's static evaluation, on the run's scale, as one that our own
    /// search can use. Gives `None` if it has none. If it fails, `work` is told to stop.
    pub fn with_evaluator<T>(
        &self,
        cancel: &Cancel,
        work: impl FnOnce(Evaluator, &Cancel) -> T,
    ) -> Result<Option<T>, RelabelError> {
        match &self.profile.labeller {
            Labeller::Net(net) if self.rescaling() == Rescaling::NONE => {
                return Ok(Some(work(net.evaluator.without_threats(), cancel)));
            }
            _ if !self.has_static_labels() => return Ok(None),
            _ => {}
        }
        let mut profile = self.profile.clone();
        profile.settings.mirror = false;
        let (copy, stop, failure) = (Self::of(profile), cancel.child(), Arc::new(Mutex::new(None)));
        let (told, first_failure) = (stop.clone(), Arc::clone(&failure));
        let evaluate = move |position: &Position| {
            let record =
                Record::unlabelled(position, 0, Origin::Neighbour).expect("a game has its kings");
            match copy.with_teacher(|it| it.answer(&[&record], &mut 0, &Silent, &told)) {
                Ok(outcomes) if let [Outcome::Label(label)] = outcomes[..] => return label.score,
                // A score beyond all limits is no label, and the student will agree on who wins.
                Ok(_) => {}
                Err(error) => {
                    first_failure
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .get_or_insert(error);
                    told.cancel();
                }
            }
            copy.profile.student.evaluate(position)
        };
        let outcome = work(Evaluator::Outside(Arc::new(evaluate)), &stop);
        let failure = failure.lock().unwrap_or_else(PoisonError::into_inner).take();
        failure.map_or(Ok(Some(outcome)), Err)
    }

    /// Whether shards that name `other` had this teacher, however much it searched for them. The
    /// built-in one stays the same teacher while its champion changes.
    pub fn is_same_as(&self, other: &TeacherInfo) -> bool {
        self.profile.identity.is(other) || self.is_built_in() && other.name == self.info().name
    }

    /// Makes `champion` the student, and the built-in teacher's evaluation. Beside static labels,
    /// `search_share` of the played positions will be searched.
    pub fn prepare(&mut self, champion: &Champion, search_share: f64) {
        let settings =
            Settings { search_share: Some(search_share), ..self.profile.settings.clone() };
        if self.is_built_in() {
            self.profile =
                Profile { scale: self.scale(), ..Profile::built_in(&settings, champion) };
        } else {
            self.profile.identity.note_search(&settings);
            (self.profile.settings, self.profile.student) = (settings, champion.evaluator.clone());
        }
        self.rest();
    }

    /// Says whether a thread may have two teachers. One that only searches spends a quarter of its
    /// time being woken, which another can use; but on a machine with idle cores, two take two.
    pub fn allow_doubling(&mut self, may_double: bool) {
        self.may_double = may_double;
    }

    /// Runs [`Teacher::label`] with an idle teacher or else a new one, or with two on half each.
    pub fn label(
        &self,
        shard: &Shard,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<(Shard, Summary), RelabelError> {
        let is_process = matches!(self.profile.labeller, Labeller::Engine(_));
        if !self.may_double || self.has_static_labels() || !is_process {
            return self.label_alone(shard, progress, cancel);
        }
        let label = |records: &[Record]| {
            self.label_alone(&Shard { records: records.into(), ..shard.clone() }, progress, cancel)
        };
        let (former, latter) = shard.records.split_at(shard.records.len() / 2);
        let (former, latter) = thread::scope(|scope| {
            let latter = scope.spawn(|| label(latter));
            (label(former), latter.join().unwrap_or_else(|panic| resume_unwind(panic)))
        });
        let ((mut labelled, mut summary), (rest, more)) = (former?, latter?);
        labelled.records.extend(rest.records);
        summary += more;
        Ok((labelled, summary))
    }

    fn label_alone(
        &self,
        shard: &Shard,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<(Shard, Summary), RelabelError> {
        self.with_teacher(|teacher| teacher.label(shard, progress, cancel))
    }

    pub(crate) fn with_teacher<T>(&self, work: impl FnOnce(&mut Teacher) -> T) -> T {
        let _turn = self.profile.has_gpu.then(|| self.gpu.lock());
        let mut teacher = self.idle().pop().unwrap_or_else(|| Teacher::new(self.profile.clone()));
        let result = work(&mut teacher);
        self.idle().push(teacher);
        result
    }

    /// Ends the processes, to free their memory. They start again when next needed.
    pub fn rest(&self) {
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Teacher>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A sentence on who teaches, and how.
impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.info().title();
        match (self.is_built_in(), self.has_static_labels()) {
            (true, _) => f.write_str(
                "no teacher is set, so the run learns from its own games; \
                 a stronger net, such as --teacher hao, teaches far faster",
            ),
            (_, true) => write!(f, "the teacher is {name}, with static labels"),
            (_, false) => write!(f, "the teacher is {name}, with search labels only"),
        }?;
        let whose = if self.is_built_in() { "the champion's" } else { "its" };
        match self.rescaling() {
            Rescaling::NONE => Ok(()),
            Rescaling(factor) => {
                write!(
                    f,
                    "; {whose} scores are multiplied by {factor:.2}, to be on the run's scale"
                )
            }
        }
    }
}
