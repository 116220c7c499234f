use std::io;
use std::path::{Path, PathBuf};

use yonabe_records::ShardError;
use yonabe_stage::files::FileError;

/// The result of anything that touches a run directory.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong in a run directory. The message includes its cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] FileError),
    /// There is no catalogue to read.
    #[error(
        "there is no run in {}; start one with `yonabe run`, or name another with --dir",
        .0.display()
    )]
    NoRun(PathBuf),
    /// The directory holds other things and no catalogue.
    #[error(
        "{} has no catalogue but is not empty (it holds {entry}); choose a new or empty \
         directory with --dir",
        dir.display()
    )]
    Occupied {
        /// The directory.
        dir: PathBuf,
        /// One of the things in it.
        entry: String,
    },
    /// Another process holds the run's lock.
    #[error(
        "another yonabe is already working in {}; stop it, or choose another directory with \
         --dir",
        .0.display()
    )]
    Locked(PathBuf),
    /// The catalogue is some other program's file, or empty.
    #[error(
        "{} is not a yonabe catalogue; restore it from a backup, or choose another directory \
         with --dir",
        .0.display()
    )]
    Foreign(PathBuf),
    /// The catalogue has a format version from the future.
    #[error(
        "{} has format {found}, which is newer than this build reads; upgrade yonabe",
        path.display()
    )]
    Newer {
        /// The catalogue.
        path: PathBuf,
        /// Its version.
        found: usize,
    },
    /// The catalogue needs a migration, which would take it from under its daemon.
    #[error("{} is in use by an older yonabe; stop that, and try again", .0.display())]
    Older(PathBuf),
    /// The catalogue fails SQLite's own checks.
    #[error("the catalogue is damaged ({0}); restore it from a backup, or try sqlite3's .recover")]
    Corrupt(String),
    /// SQLite refused.
    #[error("in the catalogue {}: {cause}", path.display())]
    Sqlite {
        /// The catalogue.
        path: PathBuf,
        /// SQLite's answer.
        cause: rusqlite::Error,
    },
    /// A change does not fit the state of the run, and was not made.
    #[error("the catalogue refuses the change: {0}")]
    Conflict(String),
    /// A stored shard cannot be read.
    #[error("cannot read the shard {}: {cause}", path.display())]
    Shard {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: ShardError,
    },
    /// A shard could not be read back, and so was not written.
    #[error("cannot store the shard: {0}")]
    InvalidShard(ShardError),
    /// Bytes are not a net.
    #[error("not a usable net: {0}")]
    InvalidNet(yonabe_engine::NetError),
    /// A file's contents no longer have the hash that names it.
    #[error("{} is damaged: its contents do not match its name", .0.display())]
    Altered(PathBuf),
    /// The champion's file is damaged or missing, and the site has no copy.
    #[error(
        "the champion's file {} is damaged or missing, and the site has no copy; put it back from \
         a backup or from your host, or start a new run --from another net",
        .0.display()
    )]
    ChampionLost(PathBuf),
}

impl Error {
    /// For `map_err`: says what was being done to which file.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| FileError::of(action, path)(cause).into()
    }

    /// Whether the disk, or the user's quota on it, is full.
    pub fn is_disk_full(&self) -> bool {
        match self {
            Self::Io(error) => error.is_disk_full(),
            Self::Sqlite { cause, .. } => {
                cause.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull)
            }
            _ => false,
        }
    }

    /// Whether a stored file is missing or spoilt, so that trying again cannot help.
    pub fn is_damage(&self) -> bool {
        match self {
            Self::Io(FileError { action: "read", cause, .. }) => {
                cause.kind() == io::ErrorKind::NotFound
            }
            Self::Shard { cause, .. } => !matches!(cause, ShardError::Newer(_)),
            Self::Altered(_) => true,
            _ => false,
        }
    }
}
