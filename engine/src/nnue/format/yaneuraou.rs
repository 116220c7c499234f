//! YaneuraOu's `nn.bin`. It does not hold the scale, which is that engine's `FV_SCALE` option.

use super::reader::Reader;
use crate::{NetError, Shape, Weights};

pub(super) const MAGIC: &[u8; 4] = &0x7af3_2f16_u32.to_le_bytes();

/// Each shape, the tag that precedes its input layer, and its name in the description.
const INPUTS: [(Shape, u32, &str); 2] =
    [(Shape::KP256, 0x3f57_15ff, "K+P"), (Shape::HALFKP256, 0x5d69_d7b8, "HalfKP(Friend)")];

/// The tag that precedes dense layers of 512 → 32 → 32 → 1.
const DENSE_TAG: u32 = 0x6333_7156;

pub(super) fn read(reader: &mut Reader) -> Result<Weights, NetError> {
    reader.bytes(MAGIC.len())?;
    let both_tags = reader.u32()?;
    let length = reader.u32()?;
    let description = reader.bytes(length as usize)?;
    let unknown = || {
        let start = &description[..description.len().min(200)];
        NetError::Architecture(String::from_utf8_lossy(start).into_owned())
    };
    let input_tag = reader.u32()?;
    let known = |&(_, tag, _): &(_, u32, _)| tag == input_tag && tag ^ DENSE_TAG == both_tags;
    let (shape, ..) = INPUTS.into_iter().find(known).ok_or_else(unknown)?;

    let mut weights = Weights::zeroed(shape);
    reader.fill(&mut weights.input.biases, |bytes| i16::from_le_bytes(bytes).into())?;
    reader.fill(&mut weights.input.weights, i16::from_le_bytes)?;
    if reader.u32()? != DENSE_TAG {
        return Err(unknown());
    }
    for layer in &mut weights.dense {
        reader.fill(&mut layer.biases, i32::from_le_bytes)?;
        reader.fill(&mut layer.weights, |bytes| i8::from_le_bytes(bytes).into())?;
    }
    Ok(weights)
}

pub(super) fn write(weights: &Weights) -> Result<Vec<u8>, &'static str> {
    let (shape, input_tag, name) =
        INPUTS
            .into_iter()
            .find(|&(shape, ..)| shape == weights.shape)
            .ok_or("that format holds only the kp256 and halfkp256 shapes")?;
    if weights.scale.times != 1 {
        return Err("no FV_SCALE gives its scale");
    }
    let network = shape.dense_layers().fold(
        String::from("InputSlice[512(0:512)]"),
        |inner, (inputs, outputs)| match outputs {
            1 => format!("AffineTransform[1<-{inputs}]({inner})"),
            _ => format!("ClippedReLU[{outputs}](AffineTransform[{outputs}<-{inputs}]({inner}))"),
        },
    );
    let description =
        format!("Features={name}[{}->256x2],Network={network}", shape.features().count());

    let mut file = MAGIC.to_vec();
    file.extend((input_tag ^ DENSE_TAG).to_le_bytes());
    file.extend((description.len() as u32).to_le_bytes());
    file.extend(description.bytes());
    file.extend(input_tag.to_le_bytes());
    file.extend(weights.input.biases.iter().flat_map(|&bias| (bias as i16).to_le_bytes()));
    file.extend(weights.input.weights.iter().flat_map(|weight| weight.to_le_bytes()));
    file.extend(DENSE_TAG.to_le_bytes());
    for layer in &weights.dense {
        file.extend(layer.biases.iter().flat_map(|bias| bias.to_le_bytes()));
        for &weight in &layer.weights {
            let narrow = i8::try_from(weight).map_err(|_| "a dense weight exceeds 8 bits")?;
            file.extend(narrow.to_le_bytes());
        }
    }
    Ok(file)
}
