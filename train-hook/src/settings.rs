use serde::{Deserialize, Serialize};
use yonabe_engine::Shape;
use yonabe_stage::InvalidSetting;

/// How candidates are trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The shape of a net that starts from nothing. One that starts from a net keeps its shape.
    #[serde(with = "shape_name")]
    pub shape: Shape,
    /// The share of the training positions that are decided.
    pub decided_share: f64,
    /// How many positions are trained on for each new label.
    pub reuse: f64,
    /// How many labels the window holds at most. The oldest leave it first.
    pub window: u64,
    /// The positions in each step.
    pub batch: usize,
    /// The largest learning rate of a net that starts from nothing.
    pub learning_rate: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shape: Shape::Kp256,
            decided_share: 0.5,
            reuse: 4.0,
            window: 500_000_000,
            batch: 2048,
            learning_rate: 0.002,
        }
    }
}

impl Settings {
    /// Names the first setting that cannot work.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let check = InvalidSetting::unless;
        InvalidSetting::unless_share(self.decided_share, "decided_share")?;
        check((0.1..=100.0).contains(&self.reuse), "reuse", "from 0.1 to 100")?;
        check(self.window > 0, "window", "at least 1")?;
        check((32..=1 << 17).contains(&self.batch), "batch", "from 32 to 131072")?;
        let is_rate = self.learning_rate > 0.0 && self.learning_rate <= 0.1;
        check(is_rate, "learning_rate", "above 0 and at most 0.1")
    }
}

mod shape_name {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};
    use yonabe_engine::Shape;

    pub(super) fn serialize<S: Serializer>(
        shape: &Shape,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_str(shape)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Shape, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
