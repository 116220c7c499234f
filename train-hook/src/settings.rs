use serde::{Deserialize, Serialize};
use yonabe_engine::Shape;
use yonabe_stage::InvalidSetting;

/// How candidates are trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The shape of a net that starts from nothing. Unless it is set, a run's net may grow.
    #[serde(with = "shape_name", skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    /// Whether to guard against saturation, by the share of decided positions and by the loss.
    pub saturation: bool,
    /// The share of the training positions that are decided.
    pub decided_share: f64,
    /// How many positions are trained on for each new label.
    pub reuse: f64,
    /// Whether to learn from the course of the new games too. A run decides that if it is not set.
    pub hindsight: Option<bool>,
    /// How many labels the window holds at most. The oldest leave it first.
    pub window: u64,
    /// About how many positions are in memory at a time, in two pools. A checkpoint follows each.
    pub pool: u64,
    /// The positions in each step.
    pub batch: usize,
    /// The largest learning rate of a net that starts from nothing.
    pub learning_rate: f64,
    /// What trains.
    pub device: DeviceChoice,
    /// The user's own trainer, to be run in place of the built-in one.
    pub command: Option<String>,
    /// How long that may take over one candidate.
    pub timeout_minutes: f64,
}

/// The values of `train.device`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceChoice {
    /// A GPU, if there is one that proves faster.
    Auto,
    /// Never a GPU.
    Cpu,
    /// A GPU, however slow.
    Gpu,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shape: None,
            saturation: true,
            decided_share: 0.5,
            reuse: 4.0,
            hindsight: None,
            window: 500_000_000,
            pool: 12_000_000,
            batch: 2048,
            learning_rate: 0.002,
            device: DeviceChoice::Auto,
            command: None,
            timeout_minutes: 180.0,
        }
    }
}

impl Settings {
    /// The shape of a net that starts from nothing.
    pub fn first_shape(&self) -> Shape {
        self.shape.unwrap_or(Shape::KP256)
    }

    /// Names the first setting that cannot work.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let check = InvalidSetting::unless;
        InvalidSetting::unless_share(self.decided_share, "decided_share")?;
        check((0.1..=100.0).contains(&self.reuse), "reuse", "from 0.1 to 100")?;
        check(self.window > 0, "window", "at least 1")?;
        check((1_000..=1 << 30).contains(&self.pool), "pool", "from 1000 to 1073741824")?;
        check((32..=1 << 17).contains(&self.batch), "batch", "from 32 to 131072")?;
        let is_limit = self.timeout_minutes > 0.0 && self.timeout_minutes <= 100_000.0;
        check(is_limit, "timeout_minutes", "above 0 and at most 100000")?;
        let is_blank = self.command.as_ref().is_some_and(|command| command.trim().is_empty());
        check(!is_blank, "command", "a program, or left out")?;
        let is_rate = self.learning_rate > 0.0 && self.learning_rate <= 0.1;
        check(is_rate, "learning_rate", "above 0 and at most 0.1")
    }
}

mod shape_name {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use yonabe_engine::Shape;

    pub(super) fn serialize<S: Serializer>(
        shape: &Option<Shape>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        shape.map(|shape| shape.to_string()).serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Shape>, D::Error> {
        String::deserialize(deserializer)?.parse().map(Some).map_err(D::Error::custom)
    }
}
