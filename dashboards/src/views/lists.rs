//! Generations, nets and events, a page at a time.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use yonabe_records::{Counts, NetId};
use yonabe_storage::{
    Event, Generation, NetEntry, Purpose, Rating, Result, Severity, Stage, Standing, Verdict,
};

use crate::address::{Address, PAGE};
use crate::source::Source;

const EVENTS: u32 = 500;

#[derive(Serialize)]
pub struct GenerationRow {
    pub number: u32,
    pub stage: Stage,
    pub verdict: Option<Verdict>,
    pub counts: Counts,
    /// The gate match, without the path that only the generation's own page draws.
    pub gate: Option<Standing>,
}

impl GenerationRow {
    pub fn load(source: Source, last: u32, count: u32) -> Result<Vec<Self>> {
        let catalogue = source.catalogue;
        let row = |generation| {
            let Generation { number, stage, verdict, .. } = source.screen_generation(generation);
            let gate = catalogue
                .matches(number)?
                .into_iter()
                .find(|it| it.pairing.purpose == Purpose::Gate);
            let gate = gate.map(|gate| Standing { llr_path: vec![], ..gate.standing });
            Ok(Self { number, stage, verdict, counts: catalogue.generation_counts(number)?, gate })
        };
        catalogue.generations_until(last, count)?.into_iter().map(row).collect()
    }
}

#[derive(Serialize)]
pub struct GenerationList {
    pub page: u32,
    /// Newest first.
    pub generations: Vec<GenerationRow>,
}

/// The last generation on a page and how many it has, if there is such a page.
fn span(source: Source, page: u32) -> Option<(u32, u32)> {
    (1..=Address::page_of(source.newest)).contains(&page).then(|| {
        let last = source.newest.min(page * PAGE);
        (last, last - (page - 1) * PAGE)
    })
}

impl GenerationList {
    pub fn load(source: Source, page: u32) -> Result<Option<Self>> {
        let Some((last, count)) = span(source, page) else { return Ok(None) };
        Ok(Some(Self { page, generations: GenerationRow::load(source, last, count)? }))
    }
}

#[derive(Serialize)]
pub struct NetList {
    pub page: u32,
    /// Newest first. Those from outside the run are at the end of the first page.
    pub nets: Vec<NetRow>,
}

#[derive(Serialize)]
pub struct NetRow {
    #[serde(flatten)]
    pub net: NetEntry,
    pub verdict: Option<Verdict>,
    pub rating: Option<Rating>,
    pub is_champion: bool,
    /// The targets that serve it.
    pub live_on: Vec<String>,
    /// Whether it can be downloaded and played here.
    pub is_offered: bool,
}

impl NetList {
    pub fn load(source: Source, page: u32) -> Result<Option<Self>> {
        let (catalogue, Some((last, count))) = (source.catalogue, span(source, page)) else {
            return Ok(None);
        };
        let generations = catalogue.generations_until(last, count)?.into_iter();
        let verdicts: HashMap<_, _> =
            generations.map(|it| (it.number, source.screen_generation(it).verdict)).collect();
        let ratings: HashMap<_, _> =
            catalogue.ratings()?.into_iter().map(|it| (it.player.clone(), it)).collect();
        let (champion, published) =
            (catalogue.run()?.and_then(|run| run.champion.net()), catalogue.published()?);
        let prominent = prominent(source)?;
        let row = |net: NetEntry| NetRow {
            verdict: net.generation.and_then(|number| verdicts[&number].clone()),
            rating: ratings.get(&net.id.to_string()).cloned(),
            is_champion: champion == Some(net.id),
            live_on: published
                .iter()
                .filter(|it| it.net == net.id)
                .map(|it| it.target.clone())
                .collect(),
            is_offered: is_offered(source, &net, &prominent),
            net,
        };
        let is_here = |net: &NetEntry| {
            net.generation.map_or(page == 1, |number| verdicts.contains_key(&number))
        };
        let mut nets: Vec<_> = catalogue.nets()?.into_iter().filter(is_here).map(row).collect();
        nets.sort_by_key(|row| std::cmp::Reverse(row.net.generation));
        Ok(Some(Self { page, nets }))
    }
}

/// The net with this id, if the reader may have it.
pub fn offered_net(source: Source, id: NetId) -> Result<Option<NetEntry>> {
    let prominent = prominent(source)?;
    Ok(source.catalogue.net(id)?.filter(|net| is_offered(source, net, &prominent)))
}

fn prominent(source: Source) -> Result<HashSet<NetId>> {
    let champion = source.catalogue.run()?.and_then(|run| run.champion.net());
    Ok(source.catalogue.published()?.iter().map(|it| it.net).chain(champion).collect())
}

/// A net from outside may be somebody else's, so a report has it only if it is published anyway.
fn is_offered(source: Source, net: &NetEntry, prominent: &HashSet<NetId>) -> bool {
    let is_recent = net.generation.map_or(!source.is_public, |number| source.has_files_of(number));
    net.kept && (is_recent || prominent.contains(&net.id))
}

#[derive(Serialize)]
pub struct EventList {
    pub least: Severity,
    /// Newest first.
    pub events: Vec<Event>,
}

impl EventList {
    pub fn load(source: Source, least: Severity) -> Result<Self> {
        Ok(Self {
            least,
            events: source.screen_events(source.catalogue.events_from(least, EVENTS)?),
        })
    }
}
