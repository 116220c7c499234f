//! What a training reports about its data and its loss.

use serde::{Deserialize, Deserializer, Serialize};

/// A point on a loss curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LossPoint {
    /// The positions trained on so far.
    pub positions: u64,
    /// The mean loss since the last point.
    #[serde(deserialize_with = "json_real")]
    pub loss: f64,
}

/// The positions whose scores lie in one range.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Band {
    /// The range in a few characters, such as `300–800`.
    pub name: String,
    /// How many the window had.
    pub stored: u64,
    /// How many were drawn for training.
    pub sampled: u64,
}

/// Reads a number from JSON, which keeps NaN and the infinities as `null`.
pub fn json_real<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or(f64::NAN))
}
