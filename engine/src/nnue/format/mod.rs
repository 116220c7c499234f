//! Net files. All are little-endian; `docs/nets.md` has the layouts.

mod flat;
mod own;
mod yaneuraou;

use std::fmt;

use super::{NetError, Shape, Weights};

/// A kind of net file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetFormat {
    /// Ours: any shape and scale, with a version and a checksum.
    Yonabe,
    /// YaneuraOu's `nn.bin`, for `kp256` and `halfkp256`.
    YaneuraOu,
    /// The bare weights of a `p256` net.
    Flat,
}

impl NetFormat {
    /// No net file is larger, so a larger file need not be read.
    pub const MAX_BYTES: u64 = 65 << 20;

    /// The format in which other programs keep nets of `shape`.
    pub const fn foreign(shape: Shape) -> Self {
        match shape {
            Shape::P256 => Self::Flat,
            Shape::Kp256 | Shape::HalfKp256 => Self::YaneuraOu,
        }
    }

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

impl fmt::Display for NetFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Yonabe => "yonabe",
            Self::YaneuraOu => "nn.bin",
            Self::Flat => "flat p256",
        })
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Weights, NetError> {
    let format = NetFormat::of(bytes).ok_or(NetError::Foreign(bytes.len()))?;
    let mut reader = Reader { format, file: bytes, rest: bytes };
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

struct Reader<'a> {
    format: NetFormat,
    file: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8], NetError> {
        self.rest.split_off(..count).ok_or(NetError::Truncated(self.format))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], NetError> {
        Ok(self.bytes(N)?.try_into().expect("N bytes were taken"))
    }

    fn u32(&mut self) -> Result<u32, NetError> {
        self.array().map(u32::from_le_bytes)
    }

    fn fill<T, const N: usize>(
        &mut self,
        values: &mut [T],
        decode: impl Fn([u8; N]) -> T,
    ) -> Result<(), NetError> {
        let (encoded, _) = self.bytes(N * values.len())?.as_chunks();
        values.iter_mut().zip(encoded).for_each(|(value, &bytes)| *value = decode(bytes));
        Ok(())
    }
}
