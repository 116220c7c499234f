//! What training goes on from, and its file: a header, JSON and the floats.

use serde::{Deserialize, Serialize};
use yonabe_engine::{Net, Scale, Shape};
use yonabe_stage::Seed;

use crate::curve::Curve;
use crate::data::Census;
use crate::net::{Layout, Learner, Model};
use crate::{Job, Settings};

const MAGIC: &[u8; 8] = b"YNBCHECK";
const VERSION: u32 = 2;

/// Nothing says how much a net from elsewhere was trained on, so it is treated with this care.
const FOREIGN_EXPERIENCE: u64 = 500_000_000;

/// A net in floats with the optimiser's state, and how far the training that made it had got.
#[derive(Clone, PartialEq)]
pub struct Checkpoint {
    pub(crate) learner: Learner,
    /// How many positions it has been trained on.
    experience: u64,
    state: Option<TrainingState>,
}

/// A training between two pools.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrainingState {
    /// These two tell the job from any other.
    seed: Seed,
    settings: Settings,
    /// The model's, before this training.
    pub(crate) experience: u64,
    /// Whether it had inputs for threats then, of which it knew nothing.
    #[serde(default)]
    pub(crate) has_new_threats: bool,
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
        Self { learner: Model::random(shape, seed).into(), experience: 0, state: None }
    }

    /// A finished net, to go on from. It has been trained on `positions`, and if it `is_foreign`
    /// on an unknown number before them.
    pub fn from_net(net: &Net, positions: u64, is_foreign: bool) -> Self {
        let experience = positions + if is_foreign { FOREIGN_EXPERIENCE } else { 0 };
        Self { learner: Model::from_net(net).into(), experience, state: None }
    }

    pub(crate) fn within(learner: Learner, state: TrainingState) -> Self {
        Self { learner, experience: state.experience + state.curve.positions, state: Some(state) }
    }

    /// The shape of its net.
    pub fn shape(&self) -> Shape {
        self.learner.model.layout.shape
    }

    /// A net that gives the same scores and has room to learn more: it is at least `width` wide,
    /// and has inputs for `threats` if they are wanted. Its experience is spread over all the
    /// neurons, so a wider net takes larger steps.
    pub fn grown(self, width: Option<usize>, threats: bool, seed: Seed) -> Self {
        let old = self.shape();
        let wider = width.and_then(|width| old.with_width(width.max(old.width())));
        match wider.unwrap_or(old).with_threats(threats || old.has_threats()) {
            shape if shape == old => self,
            shape => Self {
                learner: self.learner.model.grown(shape, seed).into(),
                experience: self.experience * old.width() as u64 / shape.width() as u64,
                state: None,
            },
        }
    }

    /// Whether it was saved during this generation's training.
    pub fn is_within(&self, job: &Job) -> bool {
        self.state.as_ref().is_some_and(|state| state.seed == job.seed)
    }

    /// Whether it had been trained on nothing before this generation.
    pub fn is_blank(&self, job: &Job) -> bool {
        let state = self.state.as_ref().filter(|_| self.is_within(job));
        state.map_or(self.experience, |state| state.experience) == 0
    }

    /// The model, and how much of `job` it has behind it.
    pub(crate) fn resume(self, job: &Job) -> (Learner, TrainingState) {
        let is_of_job = |it: &TrainingState| {
            let on_any_device = Settings { device: job.settings.device, ..it.settings.clone() };
            it.seed == job.seed && on_any_device == *job.settings
        };
        let state = self.state.filter(is_of_job).unwrap_or_else(|| TrainingState {
            seed: job.seed,
            settings: job.settings.clone(),
            experience: self.experience,
            has_new_threats: self.learner.model.ignores_threats(),
            pools: 0,
            curve: Curve::new(job.window.positions(job.settings)),
            census: Census::default(),
        });
        (self.learner, state)
    }

    /// The checkpoint as a file. Its name in the run is its checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { learner, experience, state } = self;
        let Layout { shape, scale } = learner.model.layout;
        let json = serde_json::to_vec(state).expect("a state is only strings and numbers");
        let (name, mut file) = (shape.to_string(), MAGIC.to_vec());
        file.extend(VERSION.to_le_bytes());
        file.push(name.len() as u8);
        file.extend(name.bytes());
        file.extend(scale.times.to_le_bytes());
        file.extend(scale.over.to_le_bytes());
        file.extend(experience.to_le_bytes());
        file.extend((json.len() as u32).to_le_bytes());
        file.extend(json);
        file.extend(learner.moments.steps.to_le_bytes());
        file.extend(learner.parts().into_iter().flatten().flat_map(|float| float.to_le_bytes()));
        file
    }

    /// The inverse of [`to_bytes`](Self::to_bytes). It reads version 1 too.
    pub fn from_bytes(mut file: &[u8]) -> Result<Self, CheckpointError> {
        use CheckpointError::{Malformed, Newer};
        let rest = &mut file;
        let (version, name_bytes) = match (take(rest)? == *MAGIC, u32::from_le_bytes(take(rest)?)) {
            (true, 1) => (1, 16),
            (true, VERSION) => (VERSION, u8::from_le_bytes(take(rest)?).into()),
            (true, version) if version > VERSION => return Err(Newer(version)),
            _ => return Err(Malformed),
        };
        let name = rest.split_off(..name_bytes).ok_or(Malformed)?;
        let shape = String::from_utf8_lossy(name).parse().or(Err(Malformed))?;
        let scale =
            Scale { times: u16::from_le_bytes(take(rest)?), over: u16::from_le_bytes(take(rest)?) };
        let experience = u64::from_le_bytes(take(rest)?);
        let length = u32::from_le_bytes(take(rest)?) as usize;
        let json = rest.split_off(..length).ok_or(Malformed)?;
        let state = serde_json::from_slice(json).or(Err(Malformed))?;

        let mut learner = Learner::from(Model::zeroed(Layout { shape, scale }));
        if version == 1 {
            for place in first_order(learner.model.layout) {
                let float = take_float(rest)?;
                place.into_iter().for_each(|place| learner.model.weights[place] = float);
            }
        } else {
            learner.moments.steps = u32::from_le_bytes(take(rest)?);
            for float in learner.parts_mut().into_iter().flatten() {
                *float = take_float(rest)?;
            }
        }
        let is_whole = rest.is_empty() && scale.times != 0 && scale.over != 0;
        is_whole.then_some(Self { learner, experience, state }).ok_or(Malformed)
    }
}

/// Where each float of version 1 belongs. It has the input layer by 64 columns at a time, rows of
/// 32 in every dense layer, and no moments.
fn first_order(layout: Layout) -> impl Iterator<Item = Option<usize>> {
    let input = layout.input();
    let slice = move |first| {
        input.all().filter(move |n| (first..first + 64).contains(&(n % input.outputs)))
    };
    let padded = layout.dense().flat_map(|matrix| {
        let rows = matrix.all().step_by(matrix.outputs);
        rows.flat_map(move |row| (0..32).map(move |n| (n < matrix.outputs).then_some(row + n)))
    });
    (0..input.outputs).step_by(64).flat_map(slice).map(Some).chain(padded)
}

fn take_float(rest: &mut &[u8]) -> Result<f32, CheckpointError> {
    let float = f32::from_le_bytes(take(rest)?);
    float.is_finite().then_some(float).ok_or(CheckpointError::Malformed)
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
        let mut checkpoint = Checkpoint::random(Shape::KP256, Seed(6));
        (checkpoint.experience, checkpoint.learner.moments.steps) = (77, 5);
        checkpoint.learner.moments.square[9] = 0.5;
        let mut file = checkpoint.to_bytes();
        assert!(Checkpoint::from_bytes(&file) == Ok(checkpoint));
        let refusal = |file: &[u8]| Checkpoint::from_bytes(file).err();
        for length in [0, 10, 39, 46, file.len() - 1] {
            assert_eq!(refusal(&file[..length]), Some(CheckpointError::Malformed));
        }
        file[8] = 3;
        assert_eq!(refusal(&file), Some(CheckpointError::Newer(3)));
    }
}
