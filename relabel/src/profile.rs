//! A teacher apart from its process: all that is needed to start another just like it.

use yonabe_engine::Evaluator;
use yonabe_usi::EngineSpec;

use crate::identity::Identity;
use crate::{Champion, Magnitude, Rescaling, Settings};

#[derive(Clone)]
pub(crate) struct Profile {
    pub settings: Settings,
    pub identity: Identity,
    /// The champion's evaluation.
    pub student: Evaluator,
    /// `None` for the built-in teacher.
    pub spec: Option<EngineSpec>,
    /// The size of its scores, if that is known.
    pub magnitude: Option<Magnitude>,
    /// The size that its labels are given.
    pub scale: Magnitude,
}

impl Profile {
    pub fn built_in(settings: &Settings, champion: &Champion) -> Self {
        Self {
            settings: settings.clone(),
            identity: Identity::built_in(settings, champion.id),
            student: champion.evaluator.clone(),
            spec: None,
            magnitude: Magnitude::of(&champion.evaluator).ok(),
            scale: Magnitude::USUAL,
        }
    }

    pub fn rescaling(&self) -> Rescaling {
        self.magnitude.map_or(Rescaling::NONE, |own| own.rescaling(self.scale))
    }
}
