//! Our format: a header, the layers as in the flat format, and a checksum.

use super::flat;
use super::reader::Reader;
use crate::{NetError, Scale, Weights};

pub(super) const MAGIC: &[u8; 8] = b"yonabeNN";
const VERSION: u32 = 1;
const NAME_BYTES: usize = 16;

pub(super) fn read(reader: &mut Reader) -> Result<Weights, NetError> {
    reader.bytes(MAGIC.len())?;
    match reader.u32()? {
        VERSION => {}
        0 => return Err(NetError::Damaged),
        newer => return Err(NetError::Newer(newer)),
    }
    let shape = String::from_utf8_lossy(reader.bytes(NAME_BYTES)?).trim_end().parse()?;
    let times = u16::from_le_bytes(reader.array()?);
    let over = u16::from_le_bytes(reader.array()?);
    let weights = flat::read_layers(reader, shape)?;
    let covered = &reader.file[..reader.file.len() - reader.rest.len()];
    if u64::from_le_bytes(reader.array()?) != fnv1a(covered) {
        return Err(NetError::Damaged);
    }
    Ok(Weights { scale: Scale { times, over }, ..weights })
}

pub(super) fn write(weights: &Weights) -> Vec<u8> {
    let mut file = MAGIC.to_vec();
    file.extend(VERSION.to_le_bytes());
    file.extend(format!("{:NAME_BYTES$}", weights.shape).bytes());
    file.extend(weights.scale.times.to_le_bytes());
    file.extend(weights.scale.over.to_le_bytes());
    flat::write_layers(&mut file, weights);
    file.extend(fnv1a(&file).to_le_bytes());
    file
}

fn fnv1a(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}
