//! Bare weights: each layer's 16-bit weights and then its 32-bit biases.

use super::reader::Reader;
use crate::{NetError, Scale, Shape, Weights};

/// The file has no header, so only its size identifies it.
pub(super) const BYTES: usize = 1_185_988;

pub(super) fn read(reader: &mut Reader) -> Result<Weights, NetError> {
    read_layers(reader, Shape::P256)
}

pub(super) fn write(weights: &Weights) -> Result<Vec<u8>, &'static str> {
    if weights.shape != Shape::P256 {
        return Err("that format holds only the p256 shape");
    }
    if weights.scale != Scale::usual(Shape::P256) {
        return Err("that format holds only the scale 600/8128");
    }
    let mut file = Vec::with_capacity(BYTES);
    for layer in weights.layers() {
        file.extend(layer.weights.iter().flat_map(|weight| weight.to_le_bytes()));
        file.extend(layer.biases.iter().flat_map(|bias| bias.to_le_bytes()));
    }
    Ok(file)
}

pub(super) fn read_layers(reader: &mut Reader, shape: Shape) -> Result<Weights, NetError> {
    let mut weights = Weights::zeroed(shape);
    for layer in weights.layers_mut() {
        reader.fill(&mut layer.weights, i16::from_le_bytes)?;
        reader.fill(&mut layer.biases, i32::from_le_bytes)?;
    }
    Ok(weights)
}
