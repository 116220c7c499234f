//! `kill -9` at any moment loses nothing that was finished.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use yonabe_publish::Site;
use yonabe_records::{EvaluatorId, ShardId};
use yonabe_stage::Seed;
use yonabe_storage::{Catalogue, ShardKind, Stage};

use crate::support::{Folder, YONABE_USI, wait_closely};

const QUICK_GAMES: u64 = 12;

/// The stages, and about how many milliseconds each takes in a quick generation.
const TARGETS: [(Stage, u64); 6] = [
    (Stage::SelfPlay, 100),
    (Stage::Relabel, 60),
    (Stage::Train, 100),
    (Stage::Gate, 400),
    (Stage::Publish, 1),
    (Stage::Anchors, 60),
];

/// Each finished unit's shard, by its generation, its match if it has one, and its number.
type Units = BTreeMap<(u32, Option<u32>, u32), (ShardKind, ShardId)>;

/// Also checks that each unit counts once.
fn units(catalogue: &Catalogue) -> Units {
    let mut units = Units::new();
    for generation in catalogue.generations().unwrap() {
        let number = generation.number;
        let own = catalogue.shards(number).unwrap();
        let games: u64 = own.iter().map(|shard| shard.counts.games).sum();
        assert!(games == QUICK_GAMES || generation.stage == Stage::SelfPlay && games < QUICK_GAMES);
        units.extend(own.iter().map(|it| ((number, None, it.unit), (it.kind, it.id))));

        for entry in catalogue.matches(number).unwrap() {
            let (shards, id) = (catalogue.match_shards(entry.id).unwrap(), Some(entry.id.0));
            let stored: u64 = shards.iter().map(|shard| shard.counts.games).sum();
            let counted = entry.standing.wins + entry.standing.draws + entry.standing.losses;
            assert!((counted..=counted + 2 * entry.standing.duplicate_pairs).contains(&stored));
            units.extend(shards.iter().map(|it| ((number, id, it.unit), (it.kind, it.id))));
        }
    }
    units
}

fn assert_site_has_a_champion(catalogue: &Catalogue) {
    let live = Site::new(catalogue.store().site_dir()).check().unwrap();
    let live = live.map_or(EvaluatorId::Handwritten, |manifest| manifest.net.id.into());
    let publishing =
        catalogue.current_generation().unwrap().filter(|it| it.stage == Stage::Publish);
    assert!(
        live == catalogue.champion().unwrap() || Some(live) == publishing.map(|it| it.champion)
    );
}

/// Kills `runs` runs `kills` times each, and gives the stages that were hit. A run starts from a
/// random net, so that some of its candidates are promoted and published.
fn kill_often(runs: u64, kills: usize) -> BTreeMap<Stage, u32> {
    let mut hits = BTreeMap::new();
    for run in 0..runs {
        let (folder, mut rng) = (Folder::new(), Seed(run).rng());
        folder.begin_from(&yonabe_engine::Net::random(yonabe_engine::Shape::KP256, run).to_bytes());
        let mut before = Units::new();
        for (target, length) in TARGETS.into_iter().cycle().take(kills) {
            let daemon = folder.daemon(&format!("|--teacher|{YONABE_USI}"));
            let catalogue = folder.catalogue();
            let stage = || catalogue.current_generation().unwrap().map(|it| it.stage);
            wait_closely("the stage comes", || stage() == Some(target));
            std::thread::sleep(Duration::from_micros(rng.u64(..1000 * length)));
            let seen = units_seen_live(&catalogue);
            drop(daemon);

            *hits.entry(stage().unwrap_or(Stage::Done)).or_default() += 1;
            #[cfg(target_os = "linux")]
            crate::support::wait_until("no child is left", || folder.processes().is_empty());
            folder.run("verify");
            assert_site_has_a_champion(&catalogue);
            let after = units(&catalogue);
            for (unit, old) in &before {
                let is_labelled =
                    (old.0, after[unit].0) == (ShardKind::Positions, ShardKind::Labels);
                assert!(after[unit] == *old || is_labelled, "{unit:?}");
            }
            assert!(seen.iter().all(|&(number, unit)| after.contains_key(&(number, None, unit))));
            before = after;
        }
        folder.run(&format!("{}|--generations|1", crate::daemon::QUICK));
        assert!(folder.catalogue().generations().unwrap().iter().all(|it| it.verdict.is_some()));
    }
    hits
}

fn units_seen_live(catalogue: &Catalogue) -> BTreeSet<(u32, u32)> {
    let Some(generation) = catalogue.current_generation().unwrap() else { return BTreeSet::new() };
    let shards = catalogue.shards(generation.number).unwrap();
    shards.iter().map(|shard| (generation.number, shard.unit)).collect()
}

#[test]
fn a_dozen_kills_leave_the_run_whole() {
    assert_eq!(kill_often(1, 12).values().sum::<u32>(), 12);
}

#[test]
#[ignore = "takes minutes"]
fn soak_two_hundred_kills_leave_the_run_whole() {
    let hits = kill_often(5, 40);
    println!("{hits:?}");
    assert!(TARGETS.iter().all(|(stage, _)| hits.contains_key(stage)), "{hits:?}");
}
