//! What training goes on from, and its file: a header, JSON and the floats.

use serde::{Deserialize, Serialize};
use yonabe_engine::{Net, Scale, Shape};
use yonabe_stage::Seed;

use crate::curve::Curve;
use crate::data::Census;
use crate::net::Model;
use crate::{Job, Settings};

const MAGIC: &[u8; 8] = b"YNBCHECK";
const VERSION: u32 = 1;

/// Nothing says how much a net from elsewhere was trained on, so it is treated with this care.
const FOREIGN_EXPERIENCE: u64 = 500_000_000;

/// A net in floats, and how far the training that made it had got.
#[derive(Clone, PartialEq)]
pub struct Checkpoint {
    pub(crate) model: Model,
    pub(crate) state: Option<TrainingState>,
}

/// A training between two pools.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrainingState {
    /// These two tell the job from any other.
    seed: Seed,
    settings: Settings,
    /// The model's, before this training.
    pub(crate) experience: u64,
    /// How many pools are done.
    pub(crate) pools: usize,
    pub(crate) curve: Curve,
    pub(crate) census: Census,
}

/// Why bytes are not a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CheckpointError {
    /// A later release wrote it.
    #[error("checkpoint format {0} is newer than this build reads; upgrade yonabe")]
    Newer(u32),
    /// It is some other file, or a damaged one.
    #[error("not a whole yonabe checkpoint")]
    Malformed,
}

impl Checkpoint {
    /// A net that has yet to learn anything.
    pub fn random(shape: Shape, seed: Seed) -> Self {
        Self { model: Model::random(shape, seed), state: None }
    }

    /// A finished net, to go on from. It has been trained on `positions`, and if it `is_foreign`
    /// on an unknown number before them.
    pub fn from_net(net: &Net, positions: u64, is_foreign: bool) -> Self {
        let mut model = Model::from_net(net);
        model.experience = positions + if is_foreign { FOREIGN_EXPERIENCE } else { 0 };
        Self { model, state: None }
    }

    /// Whether it was saved during this generation's training.
    pub fn is_within(&self, job: &Job) -> bool {
        self.state.as_ref().is_some_and(|state| state.seed == job.seed)
    }

    /// Whether it had been trained on nothing before this generation.
    pub fn is_blank(&self, job: &Job) -> bool {
        let state = self.state.as_ref().filter(|_| self.is_within(job));
        state.map_or(self.model.experience, |state| state.experience) == 0
    }

    /// The model, and how much of `job` it has behind it.
    pub(crate) fn resume(self, job: &Job) -> (Model, TrainingState) {
        let is_of_job = |it: &TrainingState| it.seed == job.seed && it.settings == *job.settings;
        let state = self.state.filter(is_of_job).unwrap_or_else(|| TrainingState {
            seed: job.seed,
            settings: job.settings.clone(),
            experience: self.model.experience,
            pools: 0,
            curve: Curve::new(job.window.positions(job.settings)),
            census: Census::default(),
        });
        (self.model, state)
    }

    /// The checkpoint as a file. Its name in the run is its checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { model, state } = self;
        let json = serde_json::to_vec(state).expect("a state is only strings and numbers");
        let mut file = MAGIC.to_vec();
        file.extend(VERSION.to_le_bytes());
        file.extend(format!("{:16}", model.shape).bytes());
        file.extend(model.scale.times.to_le_bytes());
        file.extend(model.scale.over.to_le_bytes());
        file.extend(model.experience.to_le_bytes());
        file.extend((json.len() as u32).to_le_bytes());
        file.extend(json);
        file.extend(model.floats().flat_map(f32::to_le_bytes));
        file
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(mut file: &[u8]) -> Result<Self, CheckpointError> {
        use CheckpointError::{Malformed, Newer};
        let rest = &mut file;
        match (take(rest)? == *MAGIC, u32::from_le_bytes(take(rest)?)) {
            (true, VERSION) => {}
            (true, version) if version > VERSION => return Err(Newer(version)),
            _ => return Err(Malformed),
        }
        let shape: Shape =
            String::from_utf8_lossy(&take::<16>(rest)?).trim_end().parse().or(Err(Malformed))?;
        let scale =
            Scale { times: u16::from_le_bytes(take(rest)?), over: u16::from_le_bytes(take(rest)?) };
        let mut model = Model::zeroed(shape, scale);
        model.experience = u64::from_le_bytes(take(rest)?);
        let length = u32::from_le_bytes(take(rest)?) as usize;
        let json = rest.split_off(..length).ok_or(Malformed)?;
        let state = serde_json::from_slice(json).or(Err(Malformed))?;
        for value in model.floats_mut() {
            *value = Some(f32::from_le_bytes(take(rest)?))
                .filter(|float| float.is_finite())
                .ok_or(Malformed)?;
        }
        let is_whole = rest.is_empty() && scale.times != 0 && scale.over != 0;
        is_whole.then_some(Self { model, state }).ok_or(Malformed)
    }
}

fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N], CheckpointError> {
    let (first, after) = rest.split_first_chunk().ok_or(CheckpointError::Malformed)?;
    *rest = after;
    Ok(*first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkpoint_reads_back_whole_or_not_at_all() {
        let mut checkpoint = Checkpoint::random(Shape::Kp256, Seed(6));
        checkpoint.model.experience = 77;
        let mut file = checkpoint.to_bytes();
        assert!(Checkpoint::from_bytes(&file) == Ok(checkpoint));
        let refusal = |file: &[u8]| Checkpoint::from_bytes(file).err();
        for length in [0, 10, 39, 46, file.len() - 1] {
            assert_eq!(refusal(&file[..length]), Some(CheckpointError::Malformed));
        }
        file[8] = 2;
        assert_eq!(refusal(&file), Some(CheckpointError::Newer(2)));
    }
}
