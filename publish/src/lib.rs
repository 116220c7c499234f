//! Assembles a run's static site, and gets it to its hosts. `docs/publishing.md` is the manual.
//!
//! Files are named by their contents, and the manifest is replaced last and in one step, so at every
//! moment it names a release that is whole. [`Site`] is the run's own copy, a [`Target`] is any
//! other, and a [`Webhook`] tells people.

mod error;
mod host;
mod manifest;
mod release;
mod remote;
mod secrets;
mod settings;
mod site;
mod target;
mod webhook;

pub use error::Error;
pub use manifest::{LiveBook, LiveNet, Manifest};
pub use release::Release;
pub use secrets::Secrets;
pub use settings::{Settings, Target, WeightsFormat};
pub use site::Site;
pub use target::{Incumbent, Shipment};
pub use webhook::{Style, Webhook};
