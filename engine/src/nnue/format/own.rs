//! Our format: a header that describes the shape, the layers, and a checksum.
//!
//! Nearly every weight fits in a byte, and tells nothing of the next. So Huffman codes come within
//! a few per cent of their entropy, and DEFLATE supplies those.

use miniz_oxide::DataFormat;
use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output,
};
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::flat;
use super::reader::Reader;
use crate::{NetError, NetFormat, Scale, Shape, Weights};

pub(super) const MAGIC: &[u8; 8] = b"yonabeNN";
const VERSION: u32 = 2;
/// In version 1 the shape's name is padded to this length, and the layers are as in a flat file.
const V1_NAME_BYTES: usize = 16;
/// A weight that does not fit in one byte is this, and then two.
const ESCAPE: i8 = i8::MIN;

pub(super) fn read(reader: &mut Reader) -> Result<Weights, NetError> {
    reader.bytes(MAGIC.len())?;
    let version = reader.u32()?;
    let name_bytes = match version {
        0 => return Err(NetError::Damaged),
        1 => V1_NAME_BYTES,
        VERSION => u8::from_le_bytes(reader.array()?).into(),
        newer => return Err(NetError::Newer(newer)),
    };
    let shape = String::from_utf8_lossy(reader.bytes(name_bytes)?).parse()?;
    let times = u16::from_le_bytes(reader.array()?);
    let over = u16::from_le_bytes(reader.array()?);
    let weights = if version == 1 {
        flat::read_layers(reader, shape)
    } else {
        let length = reader.u32()?;
        decode(reader.bytes(length as usize)?, shape).map_err(|_| NetError::Damaged)
    }?;
    let covered = &reader.file[..reader.file.len() - reader.rest.len()];
    if u64::from_le_bytes(reader.array()?) != fnv1a(covered) {
        return Err(NetError::Damaged);
    }
    Ok(Weights { scale: Scale { times, over }, ..weights })
}

pub(super) fn write(weights: &Weights) -> Vec<u8> {
    let (name, layers) = (weights.shape.to_string(), encode(weights));
    let mut file = MAGIC.to_vec();
    file.extend(VERSION.to_le_bytes());
    file.push(name.len() as u8);
    file.extend(name.bytes());
    file.extend(weights.scale.times.to_le_bytes());
    file.extend(weights.scale.over.to_le_bytes());
    file.extend((layers.len() as u32).to_le_bytes());
    file.extend(layers);
    file.extend(fnv1a(&file).to_le_bytes());
    file
}

fn encode(weights: &Weights) -> Vec<u8> {
    let mut bytes = Vec::new();
    for layer in weights.layers() {
        for &weight in &layer.weights {
            match i8::try_from(weight).unwrap_or(ESCAPE) {
                ESCAPE => bytes.extend([ESCAPE as u8].into_iter().chain(weight.to_le_bytes())),
                small => bytes.push(small as u8),
            }
        }
        bytes.extend(layer.biases.iter().flat_map(|bias| bias.to_le_bytes()));
    }
    let (strategy, mut deflated) = (CompressionStrategy::HuffmanOnly, Vec::new());
    let mut compressor = CompressorOxide::with_params(DataFormat::Raw, 6, strategy, 15);
    compress_to_output(&mut compressor, &bytes, TDEFLFlush::Finish, |part| {
        deflated.extend(part);
        true
    });
    deflated
}

fn decode(deflated: &[u8], shape: Shape) -> Result<Weights, NetError> {
    let most = shape.layers().map(|(inputs, outputs)| (3 * inputs + 4) * outputs).sum();
    let bytes = decompress_to_vec_with_limit(deflated, most).map_err(|_| NetError::Damaged)?;
    let (mut reader, mut weights) =
        (Reader::new(NetFormat::Yonabe, &bytes), Weights::zeroed(shape));
    for layer in weights.layers_mut() {
        for weight in &mut layer.weights {
            *weight = match i8::from_le_bytes(reader.array()?) {
                ESCAPE => i16::from_le_bytes(reader.array()?),
                small => small.into(),
            };
        }
        reader.fill(&mut layer.biases, i32::from_le_bytes)?;
    }
    reader.rest.is_empty().then_some(weights).ok_or(NetError::Damaged)
}

fn fnv1a(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}
