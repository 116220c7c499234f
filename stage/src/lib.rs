//! What every yonabe stage is handed besides its settings and inputs: a [`Cancel`] token, a
//! [`Progress`] sink and a [`Seed`]. Every stage refuses a setting with an [`InvalidSetting`].

mod cancel;
mod progress;
mod seed;
mod setting;

pub use cancel::{Cancel, Cancelled};
pub use progress::{Progress, Silent};
pub use seed::Seed;
pub use setting::InvalidSetting;
