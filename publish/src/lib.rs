//! Assembles a run's static site, and gets it to its hosts. `docs/publishing.md` is the manual.
//!
//! Files are named by their contents, and the manifest is replaced last and in one step, so at every
//! moment it names a release that is whole. [`Site`] is the run's own copy, a [`Target`] is any
//! other, and a [`Webhook`] tells people. A file that yonabe did not write is either left alone or
//! first copied to the [`Backups`].

mod backups;
mod connection;
mod contents;
mod error;
mod host;
mod install;
mod manifest;
mod origin;
mod public;
mod release;
mod remote;
mod secrets;
mod settings;
mod site;
mod webhook;

pub use backups::Backups;
pub use connection::{Connection, Connector, Upload};
pub use contents::{Contents, FoundNet};
pub use error::Error;
pub use manifest::{LiveBook, LiveNet, Manifest};
pub use release::Release;
pub use secrets::Secrets;
pub use settings::{Settings, Target, WeightsFormat};
pub use site::Site;
pub use webhook::{Retry, Style, Webhook, WebhookError};
