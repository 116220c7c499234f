/// Why bytes are not a shard, or a shard cannot be stored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShardError {
    /// The file is of some other kind.
    #[error("not a yonabe shard")]
    Foreign,
    /// The file has a format version from the future.
    #[error("shard format {0} is newer than this build reads; upgrade yonabe")]
    Newer(u32),
    /// The file ends early.
    #[error("truncated: the file ends early")]
    Truncated,
    /// The bytes are not those that were written.
    #[error("damaged: the checksum does not match")]
    Checksum,
    /// A size limit is exceeded.
    #[error("too large: more than {limit} {what}; make units smaller")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// The contents contradict the format, or each other.
    #[error("malformed: {0}")]
    Malformed(String),
}

impl ShardError {
    pub(super) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}
