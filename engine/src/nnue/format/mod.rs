//! Net files. All are little-endian; `docs/nets.md` has the layouts.

mod flat;
mod kind;
mod own;
mod reader;
mod yaneuraou;

pub use self::kind::NetFormat;
use self::reader::Reader;
use super::{NetError, Weights};

impl NetFormat {
    /// The format that `bytes` appear to be in.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if bytes.starts_with(own::MAGIC) {
            Some(Self::Yonabe)
        } else if bytes.starts_with(yaneuraou::MAGIC) {
            Some(Self::YaneuraOu)
        } else {
            (bytes.len() == flat::BYTES).then_some(Self::Flat)
        }
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Weights, NetError> {
    let format = NetFormat::of(bytes).ok_or(NetError::Foreign(bytes.len()))?;
    let mut reader = Reader::new(format, bytes);
    let weights = match format {
        NetFormat::Yonabe => own::read(&mut reader),
        NetFormat::YaneuraOu => yaneuraou::read(&mut reader),
        NetFormat::Flat => flat::read(&mut reader),
    }?;
    match reader.rest.len() {
        0 => Ok(weights),
        extra => Err(NetError::Trailing(format, extra)),
    }
}

pub(super) fn write(weights: &Weights, format: NetFormat) -> Result<Vec<u8>, NetError> {
    match format {
        NetFormat::Yonabe => Ok(own::write(weights)),
        NetFormat::YaneuraOu => yaneuraou::write(weights),
        NetFormat::Flat => flat::write(weights),
    }
    .map_err(|cause| NetError::Unwritable(format, cause))
}
