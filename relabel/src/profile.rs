//! A teacher apart from its process: all that is needed to start another just like it.

use yonabe_engine::Evaluator;
use yonabe_usi::EngineSpec;

use crate::identity::Identity;
use crate::{Champion, Magnitude, Rescaling, Settings};

/// What gives the labels.
#[derive(Clone)]
pub(crate) enum Labeller {
    /// The champion's own search.
    BuiltIn,
    /// A net from a file, in this process.
    Net(Champion),
    /// An outside engine.
    Engine(EngineSpec),
}

#[derive(Clone)]
pub(crate) struct Profile {
    pub settings: Settings,
    pub identity: Identity,
    /// The champion's evaluation.
    pub student: Evaluator,
    pub labeller: Labeller,
    /// Whether one process of it fills the GPU, so that no second may run.
    pub has_gpu: bool,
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
            labeller: Labeller::BuiltIn,
            has_gpu: false,
            magnitude: Magnitude::of(&champion.evaluator).ok(),
            scale: Magnitude::USUAL,
        }
    }

    pub fn rescaling(&self) -> Rescaling {
        self.magnitude.map_or(Rescaling::NONE, |own| own.rescaling(self.scale))
    }
}
