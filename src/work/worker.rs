//! Doing units on a node, which has the run's files and never its catalogue.

use anyhow::ensure;
use yonabe_cluster::{Output, Spool};
use yonabe_engine::{Book, Evaluator, Net};
use yonabe_gate::Cast;
use yonabe_relabel::{Champion, Pool};
use yonabe_stage::{Cancel, Silent};
use yonabe_storage::{BookId, EvaluatorId};

use super::{Appointment, Work};

pub struct Worker<'a> {
    spool: &'a Spool,
    /// Kept from unit to unit, since a large net takes long to load.
    teachers: Option<(Appointment, Pool)>,
}

impl<'a> Worker<'a> {
    pub const fn new(spool: &'a Spool) -> Self {
        Self { spool, teachers: None }
    }

    pub fn perform(&mut self, work: &Work) -> anyhow::Result<Output> {
        let mut cast = Cast::default();
        match work {
            Work::SelfPlay { player, .. } => {
                drop(cast.evaluators.insert(*player, self.evaluator(*player)?))
            }
            Work::Relabel { teacher, .. } => self.appoint(teacher)?,
            Work::Bout(bout) => {
                cast = Cast::load(&bout.terms, |id| self.evaluator(id), |id| self.book(id))?
            }
        }
        let teachers = self.teachers.as_ref().map(|(_, pool)| pool);
        let (shard, summary) = work.perform(&cast, teachers, &Silent, &Cancel::default())?;
        Ok(Output {
            note: serde_json::to_value(summary)?,
            file: shard.encode(),
            ..Output::default()
        })
    }

    fn appoint(&mut self, wanted: &Appointment) -> anyhow::Result<()> {
        if self.teachers.as_ref().is_none_or(|(appointment, _)| appointment != wanted) {
            let student =
                Champion { id: wanted.student, evaluator: self.evaluator(wanted.student)? };
            let pool = Pool::start(&wanted.settings, &student, &Cancel::default())?;
            ensure!(
                pool.is_same_as(&wanted.info),
                "the worker's teacher ({}) differs from the daemon's ({}) in its program, net or \
                 options; give every node the same",
                pool.info().name,
                wanted.info.name,
            );
            self.teachers = Some((wanted.clone(), pool));
        }
        Ok(())
    }

    fn evaluator(&self, id: EvaluatorId) -> anyhow::Result<Evaluator> {
        let Some(id) = id.net() else { return Ok(Evaluator::Handwritten) };
        Ok(Net::from_bytes(&self.spool.shared(&id.to_string())?)?.into())
    }

    fn book(&self, id: BookId) -> anyhow::Result<Book> {
        Ok(Book::from_bytes(&self.spool.shared(&id.to_string())?)?)
    }
}
