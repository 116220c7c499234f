//! What every yonabe stage is handed besides its settings and inputs: a [`Cancel`] token, a
//! [`Progress`] sink and a [`Seed`].

mod cancel;
mod progress;
mod seed;

pub use cancel::{Cancel, Cancelled};
pub use progress::{Progress, Silent};
pub use seed::Seed;
