//! A teacher apart from its process: all that is needed to start another just like it.

use yonabe_engine::Evaluator;
use yonabe_usi::EngineSpec;

use crate::identity::Identity;
use crate::{Champion, Settings};

#[derive(Clone)]
pub(crate) struct Profile {
    pub settings: Settings,
    pub identity: Identity,
    /// The champion's evaluation.
    pub student: Evaluator,
    /// `None` for the built-in teacher.
    pub spec: Option<EngineSpec>,
}

impl Profile {
    pub fn built_in(settings: &Settings, champion: &Champion) -> Self {
        Self {
            settings: settings.clone(),
            identity: Identity::built_in(settings, champion.id),
            student: champion.evaluator.clone(),
            spec: None,
        }
    }
}
