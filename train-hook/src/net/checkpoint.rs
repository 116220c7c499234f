//! A [`Model`] as a file: a header and the floats. Its name in the run is its checksum.

use yonabe_engine::{Scale, Shape};

use super::Model;

const MAGIC: &[u8; 8] = b"YNBCHECK";
const VERSION: u32 = 1;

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

impl Model {
    /// The model as a file.
    pub fn to_checkpoint(&self) -> Vec<u8> {
        let mut file = MAGIC.to_vec();
        file.extend(VERSION.to_le_bytes());
        file.extend(format!("{:16}", self.shape).bytes());
        file.extend(self.scale.times.to_le_bytes());
        file.extend(self.scale.over.to_le_bytes());
        file.extend(self.experience.to_le_bytes());
        let lines = self.input.iter().flatten().chain(self.dense.iter().flatten());
        file.extend(lines.flat_map(|line| line.0).flat_map(f32::to_le_bytes));
        file
    }

    /// The inverse of [`to_checkpoint`](Self::to_checkpoint).
    pub fn from_checkpoint(mut file: &[u8]) -> Result<Self, CheckpointError> {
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
        let experience = u64::from_le_bytes(take(rest)?);
        let mut model = Self { experience, ..Self::zeroed(shape, scale) };
        let lines = model.input.iter_mut().flatten().chain(model.dense.iter_mut().flatten());
        for value in lines.flat_map(|line| &mut line.0) {
            *value = Some(f32::from_le_bytes(take(rest)?))
                .filter(|float| float.is_finite())
                .ok_or(Malformed)?;
        }
        (rest.is_empty() && scale.times != 0 && scale.over != 0).then_some(model).ok_or(Malformed)
    }
}

fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N], CheckpointError> {
    let (first, after) = rest.split_first_chunk().ok_or(CheckpointError::Malformed)?;
    *rest = after;
    Ok(*first)
}
