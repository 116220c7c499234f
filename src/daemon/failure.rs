//! Why a generation broke off, as far as that decides what to do next.

use yonabe_cluster::Error as ClusterError;
use yonabe_gate::GateError;
use yonabe_relabel::RelabelError;
use yonabe_stage::files::FileError;
use yonabe_storage::Error as StorageError;
use yonabe_train_hook::Error as TrainError;

/// The daemon's own reasons to break off.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Interruption {
    #[error("the settings have been edited")]
    Edited,
    #[error("what is never pruned has used up the disk budget; raise `disk.budget`")]
    OverBudget,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Failure {
    Edited,
    /// On the disk, or within the budget.
    NoRoom,
    /// A stored file is missing or spoilt.
    Damage,
    /// This generation would fail in the same way again, though the next might not.
    Hopeless,
    /// The user's own trainer has failed, which is hopeless too.
    Trainer,
    Teacher,
    Other,
}

impl Failure {
    pub(super) fn of(error: &anyhow::Error) -> Self {
        let (train, gate) = (error.downcast_ref::<TrainError>(), error.downcast_ref::<GateError>());
        let storage: Option<&StorageError> = match (train, gate) {
            (Some(TrainError::Run(cause)), _) => cause.downcast_ref(),
            (_, Some(GateError::Storage(cause))) => Some(cause),
            _ => error.downcast_ref(),
        };
        let file = match (train, error.downcast_ref()) {
            (Some(TrainError::File(cause)), _) | (_, Some(ClusterError::Spool(cause))) => {
                Some(cause)
            }
            _ => error.downcast_ref(),
        };
        let is_disk_full = storage.is_some_and(StorageError::is_disk_full)
            || file.is_some_and(FileError::is_disk_full);
        let is_hopeless = matches!(train, Some(TrainError::NoData | TrainError::Diverged(_)))
            || matches!(gate, Some(GateError::NoCandidate(_)));
        match error.downcast_ref() {
            Some(Interruption::Edited) => Self::Edited,
            Some(Interruption::OverBudget) => Self::NoRoom,
            None if is_disk_full => Self::NoRoom,
            None if storage.is_some_and(StorageError::is_damage) => Self::Damage,
            None if is_hopeless => Self::Hopeless,
            None if matches!(train, Some(TrainError::Hook(_))) => Self::Trainer,
            None if error.is::<RelabelError>() => Self::Teacher,
            // The file that the workers stumble over may be damaged.
            None if matches!(error.downcast_ref(), Some(ClusterError::KeepsFailing { .. })) => {
                Self::Damage
            }
            None => Self::Other,
        }
    }
}
