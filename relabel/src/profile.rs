//! A teacher apart from its process: all that is needed to start another just like it.

use yonabe_engine::Evaluator;
use yonabe_usi::EngineSpec;

use crate::identity::Identity;
use crate::{Champion, Settings};

#[derive(Clone)]
pub(crate) struct Profile {
    pub settings: Settings,
    pub identity: Identity,
    pub source: Source,
}

#[derive(Clone)]
pub(crate) enum Source {
    BuiltIn(Evaluator),
    Outside(EngineSpec),
}

impl Profile {
    pub fn built_in(settings: &Settings, champion: &Champion) -> Self {
        Self {
            settings: settings.clone(),
            identity: Identity::built_in(settings, champion.id),
            source: Source::BuiltIn(champion.evaluator.clone()),
        }
    }
}
