//! Why a generation broke off, as far as that decides what to do next.

use jiff::Timestamp;
use yonabe_gate::GateError;
use yonabe_relabel::RelabelError;
use yonabe_storage::Error as StorageError;
use yonabe_train_hook::Error as TrainError;

/// The daemon's own reasons to break off.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Interruption {
    #[error("the settings have been edited")]
    Edited,
    /// With the deadline.
    #[error("too little of this window is left for another generation")]
    NoTime(Timestamp),
    #[error("what is never pruned has used up the disk budget; raise `disk.budget`")]
    NoRoom,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Setback {
    Interrupted(Interruption),
    DiskFull,
    /// A stored file is missing or spoilt.
    Damage,
    /// This generation would fail in the same way again, though the next might not.
    Hopeless,
    Teacher,
    Other,
}

impl Setback {
    pub(super) fn of(error: &anyhow::Error) -> Self {
        if let Some(&interruption) = error.downcast_ref() {
            return Self::Interrupted(interruption);
        }
        match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
            (Some(cause), ..)
            | (_, Some(TrainError::Storage(cause)), _)
            | (.., Some(GateError::Storage(cause))) => Self::in_storage(cause),
            (_, Some(TrainError::NoData | TrainError::Diverged(_)), _)
            | (.., Some(GateError::NoCandidate(_))) => Self::Hopeless,
            _ if error.is::<RelabelError>() => Self::Teacher,
            _ => Self::Other,
        }
    }

    fn in_storage(cause: &StorageError) -> Self {
        match cause {
            _ if cause.is_disk_full() => Self::DiskFull,
            _ if cause.is_damage() => Self::Damage,
            _ => Self::Other,
        }
    }
}
