//! What is going on this second. An open overview asks for it all the time, so it is cheap.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::Serialize;
use yonabe_cluster::Queue;
use yonabe_storage::{
    Activity, Event, LiveStatus, Night, Result, Stage, StageProgress, State, Store,
};

use crate::problems::{self, OpenProblem};
use crate::source::{Reader, Source};

#[derive(Default, Serialize)]
pub struct Now {
    /// The unfinished generation, and its stage.
    pub generation: Option<(u32, Stage)>,
    pub daemon: Option<Activity>,
    pub headway: Option<StageProgress>,
    pub cluster: Option<Queue>,
    /// The latest.
    pub night: Option<Night>,
    pub problems: Vec<OpenProblem>,
    #[serde(skip)]
    last_event: Option<Event>,
}

impl Now {
    pub fn load(source: Source) -> Result<Self> {
        let (catalogue, live) = (source.catalogue, LiveStatus::new(source.catalogue.store().dir()));
        let daemon = live.activity()?;
        Ok(Self {
            generation: catalogue.current_generation()?.map(|it| (it.number, it.stage)),
            headway: source.private(|| live.progress())?,
            cluster: source.private(|| live.queue())?,
            night: catalogue.nights_until(u32::MAX, 1)?.pop(),
            problems: problems::load(
                catalogue.store(),
                Some(catalogue),
                daemon.as_ref(),
                source.reader,
            )?,
            daemon: source.show(daemon),
            last_event: source.events(None, 1)?.pop(),
        })
    }

    /// In a directory that has no catalogue yet.
    pub fn before_the_run(store: &Store, reader: Reader) -> Result<Self> {
        Ok(Self { problems: problems::load(store, None, None, reader)?, ..Self::default() })
    }

    pub fn is_working(&self) -> bool {
        self.daemon.as_ref().is_some_and(|daemon| daemon.state == State::Working)
    }

    /// A night that a kill has left open is not.
    pub fn is_night_under_way(&self) -> bool {
        self.daemon.as_ref().is_some_and(problems::is_running)
            && self.night.as_ref().is_some_and(|night| night.ended.is_none())
    }

    /// It changes whenever the rest of the overview may have.
    pub fn key(&self) -> u64 {
        let Self { generation, daemon, night, problems, last_event, .. } = self;
        let text = format!("{generation:?} {daemon:?} {night:?} {problems:?} {last_event:?}");
        BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
    }
}
