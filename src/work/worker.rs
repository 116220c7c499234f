//! Doing units on a node, which has the run's files and never its catalogue.

use anyhow::ensure;
use yonabe_cluster::{Output, Spool};
use yonabe_engine::{Book, Evaluator, Net};
use yonabe_gate::Assets;
use yonabe_records::{BookId, EvaluatorId};
use yonabe_relabel::{Champion, Pool};
use yonabe_stage::{Cancel, Silent};

use super::{TeacherSpec, Work};

pub struct Worker<'a> {
    spool: &'a Spool,
    /// Kept from unit to unit, since a large net takes long to load.
    teachers: Option<(TeacherSpec, Pool)>,
}

impl<'a> Worker<'a> {
    pub const fn new(spool: &'a Spool) -> Self {
        Self { spool, teachers: None }
    }

    pub fn perform(&mut self, work: &Work) -> anyhow::Result<Output> {
        let mut assets = Assets::default();
        match work {
            Work::SelfPlay { player, .. } => {
                drop(assets.evaluators.insert(*player, self.evaluator(*player)?))
            }
            Work::Relabel { teacher, .. } => self.start_teacher(teacher)?,
            Work::PairBatch(batch) => {
                assets = Assets::load(&batch.terms, |id| self.evaluator(id), |id| self.book(id))?
            }
        }
        let teachers = self.teachers.as_ref().map(|(_, pool)| pool);
        let (shard, summary) = work.perform(&assets, teachers, &Silent, &Cancel::default())?;
        Ok(Output {
            note: serde_json::to_value(summary)?,
            file: shard.encode(),
            ..Output::default()
        })
    }

    fn start_teacher(&mut self, wanted: &TeacherSpec) -> anyhow::Result<()> {
        if self.teachers.as_ref().is_none_or(|(spec, _)| spec != wanted) {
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
            self.teachers = Some((wanted.clone(), pool.on_scale(wanted.scale)));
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
