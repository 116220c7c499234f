//! Teachers shared between threads.

use std::panic::resume_unwind;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fmt, thread};

use yonabe_records::{Record, Shard, TeacherInfo};
use yonabe_stage::{Cancel, Progress};

use crate::profile::Profile;
use crate::{Champion, Magnitude, RelabelError, Rescaling, Settings, Summary, Teacher};

/// As many copies of one teacher as there are threads that use it at once.
///
/// Their processes wait between units, and end when the pool is dropped.
pub struct Pool {
    profile: Profile,
    idle: Mutex<Vec<Teacher>>,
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
        Ok(Self {
            profile: first.profile.clone(),
            idle: Mutex::new(vec![first]),
            may_double: false,
        })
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
        self.profile.spec.is_none()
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
        if !self.may_double || self.has_static_labels() || self.is_built_in() {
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
        let name = &self.info().name;
        match (self.is_built_in(), self.has_static_labels()) {
            (true, _) => f.write_str(
                "no teacher is set, so the champion's own deeper search teaches; \
                 YaneuraOu (--teacher) teaches far faster",
            ),
            (_, true) => write!(f, "the teacher is {name}, with static labels"),
            (_, false) => write!(f, "the teacher is {name}, with search labels only"),
        }?;
        match self.rescaling() {
            Rescaling::NONE => Ok(()),
            Rescaling(factor) => {
                write!(f, "; its scores are multiplied by {factor:.2}, to be on the run's scale")
            }
        }
    }
}
