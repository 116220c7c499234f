//! One generation.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;
use serde_json::{Value, json};
use yonabe_records::{Counts, GameRecord};
use yonabe_storage::{
    Comparison, Event, Generation, LiveStatus, Match, NetEntry, Probe, Publication, Purpose,
    Result, StageTime, State, Training,
};

use super::game::{GameRow, first_games};
use super::lists::{judged, offered_net};
use crate::address::GameId;
use crate::explain::verdict::{Finding, Judgement, nodes};
use crate::source::Source;

const EVENTS: u32 = 30;
const PUBLICATIONS: usize = 10;

/// By their whole keys, such as `train.reuse`.
pub type Settings = BTreeMap<String, Value>;

#[derive(Serialize)]
pub struct GenerationView {
    #[serde(flatten)]
    pub generation: Generation,
    pub finding: Option<Finding>,
    #[serde(skip)]
    pub judgement: Option<Judgement>,
    /// Whether a daemon is at work on the run.
    #[serde(skip)]
    pub is_working: bool,
    #[serde(skip)]
    pub settings: Settings,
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
    /// Whether it is about a line that has not been removed.
    #[serde(skip)]
    pub has_line: bool,
    pub counts: Counts,
    pub games: Vec<GameRow>,
}

impl GenerationView {
    pub fn load(source: Source, number: u32) -> Result<Option<Self>> {
        let catalogue = source.catalogue;
        let load = |number| catalogue.generation(number)?.map(|it| judged(source, it)).transpose();
        let Some((generation, matches, judgement)) = load(number)? else { return Ok(None) };
        let settings = settings_of(&generation, &matches);
        let before = load(number - 1)?.map(|(before, matches, _)| settings_of(&before, &matches));

        let teachers: BTreeSet<_> = source.private(|| {
            Ok(catalogue.shards(number)?.into_iter().filter_map(|it| it.teacher).collect())
        })?;
        let (net, is_offered, mut publications) = match generation.candidate {
            Some(id) => (
                catalogue.net(id)?,
                offered_net(source, id)?.is_some(),
                source.show(catalogue.publications(id)?),
            ),
            None => (None, false, Vec::new()),
        };
        publications.drain(..publications.len().saturating_sub(PUBLICATIONS));

        let first = GameId { generation: number, of_match: None, index: 0 };
        let matches = matches.into_iter().map(|it| MatchView::load(source, first, it));
        let daemon = LiveStatus::new(catalogue.store().dir()).activity()?;
        Ok(Some(Self {
            changes: before.map_or(Vec::new(), |before| changes(&before, &settings)),
            counts: catalogue.generation_counts(number)?,
            sample: GameSample::of(first, &first_games(source, first)?),
            stage_times: catalogue.stage_times(Some(number))?,
            training: source.show(catalogue.training(number)?),
            probes: catalogue.probes(number)?,
            comparison: catalogue.comparison(number)?,
            matches: matches.collect::<Result<_>>()?,
            events: source.events(Some(number), EVENTS)?,
            finding: judgement.as_ref().map(|it| it.finding),
            teachers: Vec::from_iter(teachers),
            is_working: daemon.is_some_and(|it| it.state == State::Working),
            generation,
            judgement,
            settings,
            net,
            is_offered,
            publications,
        }))
    }
}

impl GameSample {
    fn of(first: GameId, games: &[GameRecord]) -> Self {
        let line =
            |game: &GameRecord| game.moves.iter().map(|played| played.mv).collect::<Vec<_>>();
        Self {
            lengths: games.iter().map(|game| game.moves.len()).collect(),
            duplicates: games.len() - games.iter().map(line).collect::<HashSet<_>>().len(),
            games: GameRow::list(first, games),
        }
    }
}

impl MatchView {
    fn load(source: Source, first: GameId, played: Match) -> Result<Self> {
        let first = GameId { of_match: Some(played.id), ..first };
        let games = GameRow::list(first, &first_games(source, first)?);
        let line = played.pairing.line.map(|id| source.catalogue.line(id)).transpose()?;
        let (counts, has_line) =
            (source.catalogue.match_counts(played.id)?, line.flatten().is_some());
        Ok(Self { played, has_line, counts, games })
    }
}

/// A generation's own settings, and the terms that its gate was played under.
fn settings_of(generation: &Generation, matches: &[Match]) -> Settings {
    let mut settings = leaves(String::new(), &generation.settings);
    // The costs that a generation expects are measured, and not set.
    settings.retain(|key, _| !key.is_empty() && !key.starts_with("costs"));
    if let Some(gate) = matches.iter().rfind(|it| it.pairing.purpose == Purpose::Gate) {
        let terms = &gate.settings;
        let gate = json!({
            "nodes": nodes(gate),
            "max_games": terms["max_games"],
            "openings": terms["openings"],
            "sprt": terms["sprt"],
        });
        settings.extend(leaves("gate".into(), &gate));
    }
    settings
}

/// A generation that has played no gate has changed nothing about it.
fn changes(before: &Settings, after: &Settings) -> Vec<Change> {
    let both_have_gates = [before, after].iter().all(|it| it.contains_key("gate.max_games"));
    let change = |key: &String| {
        let [before, after] = [before, after].map(|it| it.get(key).cloned().unwrap_or_default());
        (before != after).then(|| Change { key: key.clone(), before, after })
    };
    let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    keys.into_iter()
        .filter(|key| both_have_gates || !key.starts_with("gate."))
        .filter_map(change)
        .collect()
}

fn leaves(path: String, value: &Value) -> Settings {
    let below = |key: &String| if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
    match value {
        Value::Object(table) => {
            table.iter().flat_map(|(key, value)| leaves(below(key), value)).collect()
        }
        _ => [(path, value.clone())].into(),
    }
}
