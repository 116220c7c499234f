//! One generation.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;
use serde_json::Value;
use yonabe_records::{Counts, GameRecord};
use yonabe_storage::{
    Comparison, Event, Generation, Match, NetEntry, Probe, Publication, Result, StageTime, Training,
};

use super::game::first_games;
use super::{GameRow, offered_net};
use crate::address::GameId;
use crate::source::Source;

const EVENTS: u32 = 30;
const PUBLICATIONS: usize = 10;

#[derive(Serialize)]
pub struct GenerationView {
    #[serde(flatten)]
    pub generation: Generation,
    /// How its settings differ from those of the generation before.
    pub changes: Vec<Change>,
    pub counts: Counts,
    pub sample: GameSample,
    pub teachers: Vec<String>,
    pub stage_times: Vec<StageTime>,
    pub net: Option<NetEntry>,
    /// Whether that can be downloaded and played here.
    pub is_offered: bool,
    pub training: Option<Training>,
    pub probes: Vec<Probe>,
    pub comparison: Option<Comparison>,
    pub matches: Vec<MatchView>,
    /// The last few attempts.
    pub publications: Vec<Publication>,
    pub events: Vec<Event>,
}

#[derive(Serialize)]
pub struct Change {
    /// Such as `train.reuse`.
    pub key: String,
    pub before: Value,
    pub after: Value,
}

/// The games of the first unit of self-play.
#[derive(Serialize)]
pub struct GameSample {
    pub lengths: Vec<usize>,
    /// How many repeat another move for move.
    pub duplicates: usize,
    pub games: Vec<GameRow>,
}

#[derive(Serialize)]
pub struct MatchView {
    #[serde(flatten)]
    pub played: Match,
    pub counts: Counts,
    pub games: Vec<GameRow>,
}

impl GenerationView {
    pub fn load(source: Source, number: u32) -> Result<Option<Self>> {
        let catalogue = source.catalogue;
        let load = |number| {
            catalogue.generation(number).map(|it| it.map(|it| source.screen_generation(it)))
        };
        let Some(generation) = load(number)? else { return Ok(None) };
        let before: Option<Generation> = load(number - 1)?;

        let teachers: BTreeSet<_> =
            catalogue.shards(number)?.into_iter().filter_map(|it| it.teacher).collect();
        let mut teachers = Vec::from_iter(teachers);
        let (net, is_offered, mut publications) = match generation.candidate {
            Some(id) => (
                catalogue.net(id)?,
                offered_net(source, id)?.is_some(),
                catalogue.publications(id)?,
            ),
            None => (None, false, Vec::new()),
        };
        publications.drain(..publications.len().saturating_sub(PUBLICATIONS));
        let failures = publications.iter_mut().filter_map(|it| it.failure.as_mut());
        failures.chain(&mut teachers).for_each(|text| source.screen(text));

        let first = GameId { generation: number, of_match: None, index: 0 };
        let matches =
            catalogue.matches(number)?.into_iter().map(|it| MatchView::load(source, first, it));
        Ok(Some(Self {
            changes: before
                .map_or(Vec::new(), |before| changes(&before.settings, &generation.settings)),
            counts: catalogue.generation_counts(number)?,
            sample: GameSample::of(source, first, &first_games(source, first)?),
            stage_times: catalogue.stage_times(Some(number))?,
            training: catalogue.training(number)?,
            probes: catalogue.probes(number)?,
            comparison: catalogue.comparison(number)?,
            matches: matches.collect::<Result<_>>()?,
            events: source.screen_events(catalogue.events(Some(number), EVENTS)?),
            generation,
            teachers,
            net,
            is_offered,
            publications,
        }))
    }
}

impl GameSample {
    fn of(source: Source, first: GameId, games: &[GameRecord]) -> Self {
        let line =
            |game: &GameRecord| game.moves.iter().map(|played| played.mv).collect::<Vec<_>>();
        Self {
            lengths: games.iter().map(|game| game.moves.len()).collect(),
            duplicates: games.len() - games.iter().map(line).collect::<HashSet<_>>().len(),
            games: GameRow::list(source, first, games),
        }
    }
}

impl MatchView {
    fn load(source: Source, first: GameId, mut played: Match) -> Result<Self> {
        let first = GameId { of_match: Some(played.id), ..first };
        source.screen_settings(&mut played.settings);
        source.screen(&mut played.pairing.second);
        let games = GameRow::list(source, first, &first_games(source, first)?);
        Ok(Self { counts: source.catalogue.match_counts(played.id)?, games, played })
    }
}

fn changes(before: &Value, after: &Value) -> Vec<Change> {
    let [before, after] = [before, after].map(|settings| leaves(String::new(), settings));
    let change = |key: &String| {
        let [before, after] = [&before, &after].map(|it| it.get(key).cloned().unwrap_or_default());
        (before != after).then(|| Change { key: key.clone(), before, after })
    };
    // The costs that a generation expects are measured, and not set.
    let keys: BTreeSet<_> =
        before.keys().chain(after.keys()).filter(|key| !key.starts_with("costs")).collect();
    keys.into_iter().filter_map(change).collect()
}

fn leaves(path: String, value: &Value) -> BTreeMap<String, Value> {
    let below = |key: &String| if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
    match value {
        Value::Object(table) => {
            table.iter().flat_map(|(key, value)| leaves(below(key), value)).collect()
        }
        _ => [(path, value.clone())].into(),
    }
}
