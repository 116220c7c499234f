//! Nights, generations, nets and events, a page at a time.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use yonabe_records::{Counts, NetId};
use yonabe_storage::{
    Event, Generation, Match, NetEntry, Night, Purpose, Rating, Result, Severity, Stage, Standing,
    Verdict, VerdictKind,
};

use crate::address::{Address, PAGE};
use crate::explain::verdict::{Finding, Judgement};
use crate::language::Language;
use crate::source::Source;

const EVENTS: u32 = 500;

/// A generation and its matches as the reader may see them, and what its verdict means. A report
/// has that meaning in place of the gate's own reason.
pub fn judged(
    source: Source,
    generation: Generation,
) -> Result<(Generation, Vec<Match>, Option<Judgement>)> {
    let (catalogue, mut generation) = (source.catalogue, source.show(generation));
    let matches = source.show(catalogue.matches(generation.number)?);
    let probes = match &generation.verdict {
        Some(Verdict { kind: VerdictKind::Vetoed, .. }) => catalogue.probes(generation.number)?,
        _ => Vec::new(),
    };
    let judgement = Judgement::of(&generation, &matches, &probes);
    if let (Some(verdict), Some(judgement), true) =
        (&mut generation.verdict, &judgement, source.is_public())
    {
        verdict.reason = judgement.meaning(Language::English);
    }
    Ok((generation, matches, judgement))
}

#[derive(Serialize)]
pub struct NightList {
    pub page: u32,
    /// Newest first.
    pub nights: Vec<Night>,
}

impl NightList {
    pub fn load(source: Source, page: u32) -> Result<Option<Self>> {
        let Some((last, count)) = span(source.newest_night, page) else { return Ok(None) };
        Ok(Some(Self { page, nights: source.catalogue.nights_until(last, count)? }))
    }
}

#[derive(Serialize)]
pub struct GenerationRow {
    pub number: u32,
    pub stage: Stage,
    pub verdict: Option<Verdict>,
    pub finding: Option<Finding>,
    pub counts: Counts,
    /// The gate match, without the path that only the generation's own page draws.
    pub gate: Option<Standing>,
}

impl GenerationRow {
    pub fn load(source: Source, last: u32, count: u32) -> Result<Vec<Self>> {
        let catalogue = source.catalogue;
        let row = |generation| {
            let (Generation { number, stage, verdict, .. }, matches, judgement) =
                judged(source, generation)?;
            let gate = matches.into_iter().rfind(|it| it.pairing.purpose == Purpose::Gate);
            Ok(Self {
                number,
                stage,
                verdict,
                finding: judgement.map(|it| it.finding),
                counts: catalogue.generation_counts(number)?,
                gate: gate.map(|gate| Standing { llr_path: vec![], ..gate.standing }),
            })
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

/// The last number on a page and how many it has, if a list that ends at `newest` has the page.
fn span(newest: u32, page: u32) -> Option<(u32, u32)> {
    (1..=Address::page_of(newest)).contains(&page).then(|| {
        let last = newest.min(page * PAGE);
        (last, last - (page - 1) * PAGE)
    })
}

impl GenerationList {
    pub fn load(source: Source, page: u32) -> Result<Option<Self>> {
        let Some((last, count)) = span(source.newest, page) else { return Ok(None) };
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
        let (catalogue, Some((last, count))) = (source.catalogue, span(source.newest, page)) else {
            return Ok(None);
        };
        let generations = catalogue.generations_until(last, count)?.into_iter();
        let verdicts: HashMap<_, _> =
            generations.map(|it| (it.number, source.show(it).verdict)).collect();
        let (champion, published) =
            (catalogue.run()?.and_then(|run| run.champion.net()), catalogue.published()?);
        let prominent = published.iter().map(|it| it.net).chain(champion).collect();
        let row = |net: NetEntry| {
            let live = published.iter().filter(|it| it.net == net.id);
            Ok(NetRow {
                verdict: net.generation.and_then(|number| verdicts[&number].clone()),
                rating: catalogue.rating(&net.id.to_string())?,
                is_champion: champion == Some(net.id),
                live_on: live.map(|it| it.target.clone()).collect(),
                is_offered: is_offered(source, &net, &prominent),
                net,
            })
        };
        let first = if page == 1 { 0 } else { last + 1 - count };
        let nets = catalogue.nets_of(first..=last)?.into_iter().map(row);
        let mut nets = nets.collect::<Result<Vec<_>>>()?;
        nets.sort_by_key(|row| std::cmp::Reverse(row.net.generation));
        Ok(Some(Self { page, nets }))
    }
}

/// The net with this id, if the reader may have it.
pub fn offered_net(source: Source, id: NetId) -> Result<Option<NetEntry>> {
    let champion = source.catalogue.run()?.and_then(|run| run.champion.net());
    let prominent = source.catalogue.published()?.iter().map(|it| it.net).chain(champion).collect();
    Ok(source.catalogue.net(id)?.filter(|net| is_offered(source, net, &prominent)))
}

/// A net from outside may be somebody else's, so a report has it only if it is published anyway.
fn is_offered(source: Source, net: &NetEntry, prominent: &HashSet<NetId>) -> bool {
    let is_recent =
        net.generation.map_or(!source.is_public(), |number| source.has_files_of(number));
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
        Ok(Self { least, events: source.events_from(least, EVENTS)? })
    }
}
