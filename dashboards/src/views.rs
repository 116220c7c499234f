//! What each page shows, gathered from the catalogue. The JSON is these structures as they are.

use std::collections::HashMap;

use serde::Serialize;
use yonabe_storage::{
    Activity, Catalogue, Counts, EvaluatorId, Event, Generation, Helm, Match, NetEntry, Probe,
    Publication, Purpose, Rating, Result, Stage, StageTime, Standing, Status, Training, Verdict,
};

const RECENT_EVENTS: u32 = 20;

/// The run as a whole. The default is a run that has not begun.
#[derive(Default, Serialize)]
pub struct Overview {
    pub status: Option<Status>,
    pub daemon: Option<Activity>,
    pub ratings: Vec<PlacedRating>,
    /// Newest first.
    pub generations: Vec<GenerationRow>,
    pub stage_times: Vec<StageTime>,
    pub events: Vec<Event>,
}

#[derive(Serialize)]
pub struct PlacedRating {
    /// The generation that trained the player, or 0 if the run started from it. An anchor from
    /// outside the run has none.
    pub generation: Option<u32>,
    #[serde(flatten)]
    pub rating: Rating,
}

#[derive(Serialize)]
pub struct GenerationRow {
    pub number: u32,
    pub stage: Stage,
    pub verdict: Option<Verdict>,
    pub counts: Counts,
    /// The gate match, without the path that only the generation's own page draws.
    pub gate: Option<Standing>,
}

impl Overview {
    pub fn load(catalogue: &Catalogue) -> Result<Self> {
        let Some(status) = catalogue.status()? else { return Ok(Self::default()) };
        Ok(Self {
            ratings: placed_ratings(catalogue, status.run.start)?,
            status: Some(status),
            daemon: Helm::new(catalogue.store().dir()).activity()?,
            generations: generation_rows(catalogue)?,
            stage_times: catalogue.stage_times(None)?,
            events: catalogue.events(None, RECENT_EVENTS)?,
        })
    }

    pub fn rating_of(&self, player: EvaluatorId) -> Option<&Rating> {
        let player = player.to_string();
        self.ratings.iter().map(|placed| &placed.rating).find(|rating| rating.player == player)
    }
}

fn placed_ratings(catalogue: &Catalogue, start: EvaluatorId) -> Result<Vec<PlacedRating>> {
    let trained =
        catalogue.nets()?.into_iter().filter_map(|net| Some((net.id.to_string(), net.generation?)));
    let generations: HashMap<_, _> = trained.chain([(start.to_string(), 0)]).collect();
    let place = |rating: Rating| PlacedRating {
        generation: generations.get(&rating.player).copied(),
        rating,
    };
    let mut ratings: Vec<_> = catalogue.ratings()?.into_iter().map(place).collect();
    ratings.sort_by_key(|placed| placed.generation);
    Ok(ratings)
}

fn generation_rows(catalogue: &Catalogue) -> Result<Vec<GenerationRow>> {
    let counts = catalogue.generation_counts()?;
    let pathless =
        |gate: Match| (gate.pairing.generation, Standing { llr_path: vec![], ..gate.standing });
    let mut gates: HashMap<_, _> =
        catalogue.matches_for(Purpose::Gate)?.into_iter().map(pathless).collect();
    let row = |Generation { number, stage, verdict, .. }| GenerationRow {
        number,
        stage,
        verdict,
        counts: counts.get(&number).copied().unwrap_or_default(),
        gate: gates.remove(&Some(number)),
    };
    Ok(catalogue.generations()?.into_iter().rev().map(row).collect())
}

/// One generation.
#[derive(Serialize)]
pub struct GenerationView {
    #[serde(flatten)]
    pub generation: Generation,
    pub counts: Counts,
    pub teachers: Vec<String>,
    pub stage_times: Vec<StageTime>,
    pub net: Option<NetEntry>,
    pub training: Option<Training>,
    pub probes: Vec<Probe>,
    pub matches: Vec<Match>,
    pub publications: Vec<Publication>,
    pub events: Vec<Event>,
}

impl GenerationView {
    pub fn load(catalogue: &Catalogue, number: u32) -> Result<Option<Self>> {
        let Some(generation) = catalogue.generation(number)? else { return Ok(None) };
        let mut teachers: Vec<_> =
            catalogue.shards(number)?.into_iter().filter_map(|shard| shard.teacher).collect();
        teachers.sort();
        teachers.dedup();
        let (net, publications) = match generation.candidate {
            Some(id) => (catalogue.net(id)?, catalogue.publications(id)?),
            None => (None, Vec::new()),
        };
        Ok(Some(Self {
            generation,
            counts: catalogue.generation_counts()?.remove(&number).unwrap_or_default(),
            teachers,
            stage_times: catalogue.stage_times(Some(number))?,
            net,
            training: catalogue.training(number)?,
            probes: catalogue.probes(number)?,
            matches: catalogue.matches(number)?,
            publications,
            events: catalogue.events(Some(number), RECENT_EVENTS)?,
        }))
    }
}
