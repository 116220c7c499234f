use yonabe_engine::NetError;
use yonabe_stage::{Cancelled, CommandLineError, ProgramError};

/// Why something was not published, or is not sound. The message includes its cause, and may hold a
/// secret until [`Secrets::hide`](crate::Secrets::hide) has been through it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A local file cannot be read or written.
    #[error(transparent)]
    File(#[from] yonabe_stage::files::FileError),
    /// The net cannot be had in the format that is wanted.
    #[error(transparent)]
    Net(#[from] NetError),
    /// The manifest has a format version from the future.
    #[error("manifest.json has format {0}, which is newer than this build reads; upgrade yonabe")]
    Newer(u32),
    /// A file of the site is not what it should be.
    #[error("the site's {name} {fault}; publishing again mends it")]
    Unsound {
        /// The file.
        name: String,
        /// What is wrong with it.
        fault: String,
    },
    /// A setting names an environment variable that is not set.
    #[error("the environment variable {0} is not set")]
    Unset(String),
    /// The user's command cannot be read.
    #[error(transparent)]
    CommandLine(#[from] CommandLineError),
    /// Git, or the user's command, failed.
    #[error("{action} failed: {cause}")]
    Program {
        /// Such as `git push`.
        action: String,
        /// How.
        cause: ProgramError,
    },
    /// A request was refused, or got no whole answer.
    #[error("{request} failed: {cause}")]
    Http {
        /// Its method and file.
        request: String,
        /// The status, or what broke.
        cause: yonabe_http::Error,
    },
    /// The files were delivered, and the public address does not show them.
    #[error("it was sent, but the public address still has another {0}, or none")]
    NotVisible(String),
    /// It was asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    pub(crate) fn program(action: &str) -> impl FnOnce(ProgramError) -> Self {
        move |cause| match cause {
            ProgramError::Cancelled(cancelled) => cancelled.into(),
            cause => Self::Program { action: action.into(), cause },
        }
    }

    pub(crate) fn http(request: &str) -> impl FnOnce(yonabe_http::Error) -> Self {
        move |cause| match cause {
            yonabe_http::Error::Cancelled(cancelled) => cancelled.into(),
            cause => Self::Http { request: request.into(), cause },
        }
    }

    pub(crate) fn unsound(name: &str, fault: impl Into<String>) -> Self {
        Self::Unsound { name: name.into(), fault: fault.into() }
    }
}
