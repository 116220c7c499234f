//! The kinds of net file.

use std::fmt;

use crate::Shape;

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

    /// The format in which other programs keep nets of `shape`, if they know it.
    pub const fn foreign(shape: Shape) -> Option<Self> {
        match shape {
            Shape::P256 => Some(Self::Flat),
            Shape::KP256 | Shape::HALFKP256 => Some(Self::YaneuraOu),
            _ => None,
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
