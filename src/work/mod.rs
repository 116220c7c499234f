//! Units of work, which are done by the same code here and on a cluster.

mod remote;
mod worker;

use std::path::PathBuf;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use yonabe_engine::Evaluator;
use yonabe_gate::{Assets, Contestant, PairBatch};
use yonabe_records::{EvaluatorId, Shard, ShardId, TeacherInfo};
use yonabe_relabel::{Magnitude, Pool, Summary};
use yonabe_selfplay::{Unit, play_unit};
use yonabe_stage::{Cancel, Progress};
use yonabe_storage::Store;
use yonabe_usi::EngineOption;

pub use self::remote::{Remote, UnitResult};
pub use self::worker::Worker;

/// All that has to be said of a unit, besides the nets and books that it names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    SelfPlay { unit: Unit, player: EvaluatorId },
    Relabel { run: PathBuf, shard: ShardId, teacher: TeacherSpec },
    PairBatch(Box<PairBatch>),
}

/// The teacher of a unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TeacherSpec {
    pub settings: yonabe_relabel::Settings,
    pub student: EvaluatorId,
    /// What those settings have to start.
    pub info: TeacherInfo,
    /// The run's.
    pub scale: Magnitude,
}

impl Work {
    /// Makes the unit's shard. Only relabelling has anything to sum up, and needs `teachers`.
    pub fn perform(
        &self,
        assets: &Assets,
        teachers: Option<&Pool>,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> anyhow::Result<(Shard, Summary)> {
        Ok(match self {
            Self::SelfPlay { unit, player } => (
                play_unit(unit, evaluator(assets, *player)?, *player, progress, cancel)?,
                Summary::default(),
            ),
            Self::Relabel { run, shard, .. } => {
                let teachers = teachers.context("no teacher was started")?;
                teachers.label(&Store::new(run).shard(*shard)?, progress, cancel)?
            }
            Self::PairBatch(batch) => (batch.play(assets, cancel)?, Summary::default()),
        })
    }

    /// The cores that it keeps busy.
    pub fn threads(&self) -> usize {
        let of = |options| EngineOption::threads(options).get();
        match self {
            Self::SelfPlay { .. } => 1,
            Self::Relabel { teacher, .. } => of(&teacher.settings.options),
            Self::PairBatch(batch) => {
                batch.terms.sides.iter().fold(1, |most, side| match &side.contestant {
                    Contestant::Own(_) => most,
                    Contestant::Usi(spec) => most.max(of(&spec.options)),
                })
            }
        }
    }
}

fn evaluator(assets: &Assets, id: EvaluatorId) -> anyhow::Result<&Evaluator> {
    assets.evaluators.get(&id).with_context(|| format!("{id} was not loaded"))
}
