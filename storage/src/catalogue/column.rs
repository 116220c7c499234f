//! How values are kept in columns.

use std::fmt;
use std::time::{Duration, SystemTime};

use rusqlite::RowIndex;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use yonabe_records::{BookId, CheckpointId, EvaluatorId, Fingerprint, NetId, ShardId};

/// Defines an enum whose variants are the same word in columns, JSON and messages.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$each:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        pub enum $name {
            $($(#[$each])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $word,)* })
            }
        }

        $crate::catalogue::column::text_column!($name, |word| word, |text| match text {
            $($word => Some(Self::$variant),)*
            _ => None,
        });
    };
}

/// Keeps a type as its `Display` text.
macro_rules! text_column {
    ($name:ty, |$value:ident| $shown:expr, |$text:ident| $parse:expr) => {
        impl rusqlite::ToSql for $name {
            fn to_sql(&self, slot: rusqlite::types::Assign) -> rusqlite::Result<()> {
                let $value = self;
                $shown.to_string().to_sql(slot)
            }
        }

        impl rusqlite::types::FromSql for $name {
            fn column_result(
                value: rusqlite::types::ValueRef,
            ) -> rusqlite::types::FromSqlResult<Self> {
                let $text = value.as_str()?;
                let complaint = || format!("{:?} is not a {}", $text, stringify!($name));
                $parse.ok_or_else(|| rusqlite::types::FromSqlError::Other(complaint().into()))
            }
        }
    };
}

pub(super) use text_column;
pub(super) use words;

/// A content hash, kept as its text. `None` and the hand-written evaluation are NULL.
pub struct Id<T>(pub T);

macro_rules! id_columns {
    ($($name:ident),*) => {$(
        text_column!(Id<$name>, |id| id.0, |text| text.parse().ok().map(Id));

        impl ToSql for Id<Option<$name>> {
            fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
                self.0.map(Id).to_sql(slot)
            }
        }

        impl FromSql for Id<Option<$name>> {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                Ok(Self(Option::column_result(value)?.map(|Id::<$name>(id)| id)))
            }
        }
    )*};
}

id_columns!(NetId, BookId, Fingerprint, ShardId, CheckpointId);

impl FromSql for Id<EvaluatorId> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let Id::<Option<NetId>>(net) = Id::column_result(value)?;
        Ok(Self(net.map_or(EvaluatorId::Handwritten, EvaluatorId::Net)))
    }
}

pub fn id<T>(row: &rusqlite::Row, column: impl RowIndex) -> rusqlite::Result<T>
where
    Id<T>: FromSql,
{
    row.get(column).map(|Id(id)| id)
}

/// A value kept as JSON text.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?.to_sql(slot)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

pub fn json<T: DeserializeOwned>(row: &rusqlite::Row, column: &str) -> rusqlite::Result<T> {
    row.get(column).map(|Json(value)| value)
}

/// Reads a number that may not have been one: SQLite keeps NaN as NULL.
pub fn real(row: &rusqlite::Row, column: &str) -> rusqlite::Result<f64> {
    Ok(row.get::<_, Option<f64>>(column)?.unwrap_or(f64::NAN))
}

/// A moment, to the second. Its text is RFC 3339, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(u64);

impl Timestamp {
    /// The last second that RFC 3339 can write.
    const MAX: u64 = 253_402_300_799;

    /// The present, by the system's clock.
    pub fn now() -> Self {
        Self::at(SystemTime::now())
    }

    /// The second that `time` falls in.
    pub fn at(time: SystemTime) -> Self {
        let since = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self(since.as_secs().min(Self::MAX))
    }

    /// Seconds since 1970.
    pub const fn seconds(self) -> u64 {
        self.0
    }

    /// The moment that is `time` later.
    pub fn after(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time.as_secs()).min(Self::MAX))
    }

    /// The time since an earlier moment; zero if the clock was set back in between.
    pub const fn since(self, earlier: Self) -> Duration {
        Duration::from_secs(self.0.saturating_sub(earlier.0))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + Duration::from_secs(self.0))
            .fmt(f)
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let time = humantime::parse_rfc3339(&String::deserialize(input)?);
        time.map(Self::at).map_err(serde::de::Error::custom)
    }
}

impl ToSql for Timestamp {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(slot)
    }
}

impl FromSql for Timestamp {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        match u64::column_result(value)? {
            seconds @ ..=Self::MAX => Ok(Self(seconds)),
            _ => Err(FromSqlError::OutOfRange(value.as_i64()?)),
        }
    }
}
