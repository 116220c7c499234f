//! Names that are made from content.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

/// Text that should have been a content hash.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a SHA-256 hash: expected 64 lower-case hexadecimal digits")]
pub struct ParseIdError(String);

/// Serialises a type as its `Display` text, and reads it back with `FromStr`.
macro_rules! serde_as_text {
    ($name:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

macro_rules! content_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name([u8; 32]);

        impl $name {
            /// The name of the file with these contents.
            pub fn of(contents: &[u8]) -> Self {
                Self(Sha256::digest(contents).into())
            }

            /// The first twelve digits, for people.
            pub fn short(&self) -> String {
                format!("{:.12}", self.to_string())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($name), self.short())
            }
        }

        impl FromStr for $name {
            type Err = ParseIdError;

            fn from_str(text: &str) -> Result<Self, ParseIdError> {
                parse_hash(text).map(Self).ok_or_else(|| ParseIdError(text.to_owned()))
            }
        }

        serde_as_text!($name);
    };
}

content_id! {
    /// The SHA-256 of a net file.
    ///
    /// ```
    /// let id = yonabe_records::NetId::of(b"abc");
    /// assert_eq!(id.short(), "ba7816bf8f01");
    /// assert_eq!(id.to_string().parse(), Ok(id));
    /// ```
    NetId
}

content_id! {
    /// The SHA-256 of a shard file.
    ShardId
}

content_id! {
    /// The SHA-256 of an opening book's text.
    BookId
}

content_id! {
    /// The SHA-256 of something that was imported, by which it is known if it comes again.
    Fingerprint
}

content_id! {
    /// The SHA-256 of a trainer's checkpoint.
    CheckpointId
}

impl Fingerprint {
    /// A seed that follows from it.
    pub fn seed(self) -> u64 {
        u64::from_le_bytes(*self.0.first_chunk().expect("a hash is longer than that"))
    }
}

fn parse_hash(text: &str) -> Option<[u8; 32]> {
    let digit = |c: u8| b"0123456789abcdef".iter().position(|&d| d == c).map(|n| n as u8);
    let (pairs, []) = text.as_bytes().as_chunks() else { return None };
    let bytes = pairs.iter().map(|&[high, low]| Some(digit(high)? << 4 | digit(low)?));
    bytes.collect::<Option<Vec<u8>>>()?.try_into().ok()
}

/// What evaluates positions for a player. Its text is `handwritten` or the net's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EvaluatorId {
    /// The hand-written evaluation.
    Handwritten,
    /// A stored net.
    Net(NetId),
}

impl EvaluatorId {
    /// The net, unless this is the hand-written evaluation.
    pub const fn net(self) -> Option<NetId> {
        match self {
            Self::Handwritten => None,
            Self::Net(id) => Some(id),
        }
    }

    /// The text with the hash cut short, for people.
    pub fn short(&self) -> String {
        self.net().map_or_else(|| self.to_string(), |id| id.short())
    }
}

impl From<NetId> for EvaluatorId {
    fn from(id: NetId) -> Self {
        Self::Net(id)
    }
}

impl fmt::Display for EvaluatorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Handwritten => f.write_str("handwritten"),
            Self::Net(id) => id.fmt(f),
        }
    }
}

impl FromStr for EvaluatorId {
    type Err = ParseIdError;

    fn from_str(text: &str) -> Result<Self, ParseIdError> {
        if text == "handwritten" { Ok(Self::Handwritten) } else { text.parse().map(Self::Net) }
    }
}

serde_as_text!(EvaluatorId);
