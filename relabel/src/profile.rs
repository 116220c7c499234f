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
    /// The size of its scores. `None` if they are the champion's own, or have yet to be measured.
    pub magnitude: Option<Magnitude>,
    pub rescaling: Rescaling,
}

impl Profile {
    pub fn built_in(settings: &Settings, champion: &Champion) -> Self {
        Self {
            settings: settings.clone(),
            identity: Identity::built_in(settings, champion.id),
            student: champion.evaluator.clone(),
            spec: None,
            magnitude: None,
            rescaling: Rescaling::NONE,
        }
    }

    /// Has its labels follow the scale of the run whose champion this is.
    pub fn set_student(&mut self, champion: &Champion) {
        self.student = champion.evaluator.clone();
        let rescaling = |it: Magnitude| it.rescaling(Magnitude::of_run(&champion.evaluator));
        self.rescaling = self.magnitude.map_or(Rescaling::NONE, rescaling);
    }
}
