//! Chooses training data and trains a shogi NNUE on it.
//!
//! [`train`] is the whole recipe. `data` decides what is learnt from, `loss` what counts as wrong,
//! `schedule` how large the steps are, and `net` takes them.

mod data;
mod loss;
mod net;
mod recipe;
mod schedule;
mod settings;
mod speed;

pub use data::{Source, Window};
pub use net::{CheckpointError, Model};
pub use recipe::{Error, Trained, train};
pub use settings::Settings;
pub use speed::speed;
