//! How each candidate was trained, and what the probes found in it.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use yonabe_records::{Band, CheckpointId, LossPoint, NetId};

use super::column::{Id, Json, id, json, real};
use super::{Catalogue, Sql, all, discard, first, generations, nets};
use crate::{Result, Spent, Stage, StoredNet};

/// How one candidate was trained.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Training {
    /// The positions trained on, counting repeats.
    pub positions: u64,
    /// How long that took.
    pub seconds: f64,
    /// The training loss along the way.
    pub loss_curve: Vec<LossPoint>,
    /// The final loss on games that were held out, if there were any.
    pub holdout_loss: Option<f64>,
    /// How far the net's scores on those games are from the trainer's floats, on average.
    pub quantization_error: Option<f64>,
    /// The window and the sample, by score.
    pub bands: Vec<Band>,
    /// What trained it, unless that was a hook or is not known.
    pub device: Option<TrainingDevice>,
}

/// The CPU or a GPU.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrainingDevice {
    /// Which.
    pub name: String,
    /// Why.
    pub reason: String,
}

/// One measurement of a candidate.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Probe {
    /// What was measured.
    pub name: String,
    /// The measurement.
    pub value: f64,
    /// The value at which the probe vetoes, if it can.
    pub limit: Option<f64>,
    /// Whether it let the candidate through.
    pub passed: bool,
}

impl Catalogue {
    /// Makes `net` the candidate of a generation in [`Stage::Train`], and moves on to `next`.
    ///
    /// `parent` is the net that training began from.
    pub fn record_training(
        &self,
        generation: u32,
        net: &StoredNet,
        parent: Option<NetId>,
        training: &Training,
        spent: Spent,
        next: Stage,
    ) -> Result<()> {
        let Training {
            positions,
            seconds,
            loss_curve,
            holdout_loss,
            quantization_error,
            bands,
            device,
        } = training;
        self.write(|db| {
            generations::in_stage(db, generation, Stage::Train)?;
            nets::insert(db, net, parent, Some(generation))?;
            db.execute(
                "INSERT INTO trainings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    generation,
                    Id(net.id),
                    positions,
                    seconds,
                    Json(loss_curve),
                    holdout_loss,
                    quantization_error,
                    Json(bands),
                    Json(device),
                ],
            )?;
            db.execute(
                "UPDATE generations SET candidate = ? WHERE number = ?",
                params![Id(net.id), generation],
            )?;
            generations::charge(db, generation, spent)?;
            generations::enter(db, generation, next)
        })
    }

    /// Records a unit of training. Its checkpoint replaces the one before, whose file is deleted.
    pub fn record_checkpoint(&self, generation: u32, id: CheckpointId, spent: Spent) -> Result<()> {
        self.replace_checkpoint(Some(id), |db| generations::charge(db, generation, spent))
    }

    /// Lets go of the checkpoint, so that training goes on from a net.
    pub fn forget_checkpoint(&self) -> Result<()> {
        self.replace_checkpoint(None, |_| Ok(()))
    }

    fn replace_checkpoint(
        &self,
        new: Option<CheckpointId>,
        also: impl FnOnce(&Connection) -> Sql<()>,
    ) -> Result<()> {
        let old = self.write(|db| {
            let old = checkpoint(db)?;
            db.execute("UPDATE run SET checkpoint = ?", [Id(new)])?;
            also(db).map(|()| old)
        })?;
        if let Some(id) = old.filter(|_| old != new) {
            discard(&self.store.checkpoint_path(id));
        }
        Ok(())
    }

    /// How a generation's candidate was trained.
    pub fn training(&self, generation: u32) -> Result<Option<Training>> {
        self.read(|db| {
            first(db, "SELECT * FROM trainings WHERE generation = ?", [generation], |row| {
                Ok(Training {
                    positions: row.get("positions")?,
                    seconds: row.get("seconds")?,
                    loss_curve: json(row, "loss_curve")?,
                    holdout_loss: row.get("holdout_loss")?,
                    quantization_error: row.get("quantization_error")?,
                    bands: json(row, "bands")?,
                    device: json(row, "device")?,
                })
            })
        })
    }

    /// The latest checkpoint.
    pub fn checkpoint(&self) -> Result<Option<CheckpointId>> {
        self.read(checkpoint)
    }

    /// Replaces the probes of a generation's candidate.
    pub fn record_probes(&self, generation: u32, probes: &[Probe]) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM probes WHERE generation = ?", [generation])?;
            for Probe { name, value, limit, passed } in probes {
                let values = params![generation, name, value, limit, passed];
                db.execute("INSERT INTO probes VALUES (?, ?, ?, ?, ?)", values)?;
            }
            Ok(())
        })
    }

    /// The probes of a generation's candidate, in the order they were given.
    pub fn probes(&self, generation: u32) -> Result<Vec<Probe>> {
        let sql = "SELECT * FROM probes WHERE generation = ? ORDER BY rowid";
        self.read(|db| {
            all(db, sql, [generation], |row| {
                Ok(Probe {
                    name: row.get("name")?,
                    value: real(row, "value")?,
                    limit: row.get("threshold")?,
                    passed: row.get("passed")?,
                })
            })
        })
    }
}

pub(super) fn checkpoint(db: &Connection) -> Sql<Option<CheckpointId>> {
    first(db, "SELECT checkpoint FROM run WHERE checkpoint NOT NULL", [], |row| id(row, 0))
}
