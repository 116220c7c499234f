//! Which shards go into which pool, and how much of each.

use std::ops::Range;

use yonabe_records::ShardId;
use yonabe_stage::Seed;

use super::window::{Source, Window, worth};
use crate::Settings;

/// The share of a shard that a visit aims to take. Less mixes more games into a pool, and costs
/// more decoding for each sample.
const VISIT: f64 = 1.0 / 3.0;

/// One reading of a shard.
#[derive(Clone)]
pub(super) struct Visit {
    pub(super) shard: ShardId,
    /// The same for all visits to the shard.
    pub(super) seed: Seed,
    /// The part of the rounds of the shard that this visit makes: `0.5..1.5` is one round.
    pub(super) span: Range<f64>,
    /// How often each hindsight label is drawn in one of those rounds.
    pub(super) hindsight: f64,
}

/// The pools over which the learning rate rises and falls once.
#[derive(Clone, Debug)]
pub(crate) struct Pass {
    pub(crate) pools: Range<usize>,
    /// About how many positions come before it, and how many are in it.
    pub(crate) before: u64,
    pub(crate) positions: u64,
}

#[derive(Default)]
pub(super) struct Plan {
    pub(super) pools: Vec<Vec<Visit>>,
    pub(super) passes: Vec<Pass>,
}

impl Plan {
    /// `part` scales all.
    pub(super) fn new(window: &Window, part: f64, settings: &Settings, seed: Seed) -> Self {
        let (mut plan, mut before) = (Self::default(), 0);
        for (settings, seed) in window.passes(settings).zip([seed, seed.derive("last pass", 0)]) {
            let (first, positions) = (plan.pools.len(), window.positions_in(&settings));
            plan.pools.extend(Self::deal(window, part, &settings, seed));
            plan.passes.push(Pass { pools: first..plan.pools.len(), before, positions });
            before += positions;
        }
        plan
    }

    /// Every label in the window is drawn equally often, except that each fresh one comes once.
    /// Only fresh games give hindsight, as older ones were played by weaker nets.
    fn deal(window: &Window, part: f64, settings: &Settings, seed: Seed) -> Vec<Vec<Visit>> {
        let reuse = part * settings.reuse;
        let fresh_labels = window.fresh.iter().map(|source| source.counts.labels()).sum();
        let older = newest(&window.older, settings.window.saturating_sub(fresh_labels));
        let total = |sources: &[Source]| sources.iter().map(|it| worth(&it.counts)).sum::<f64>();
        let fresh = total(&window.fresh);
        let (positions, all) = (fresh * reuse, fresh + total(older));
        let fresh_rounds = (positions / all).max(reuse.min(1.0));
        let older_rounds = (positions - fresh * fresh_rounds) / (all - fresh).max(1.0);
        let hindsight = part * settings.hindsight_rounds() / fresh_rounds;

        let samples = part * window.positions_in(settings) as f64;
        // The next pool is loaded while one is trained on, and the two share the room.
        let count = (2.0 * samples / settings.pool as f64).ceil().max(1.0) as usize;
        let mut pools: Vec<Vec<Visit>> = (0..count).map(|_| Vec::new()).collect();
        let mut rng = seed.derive("plan", 0).rng();
        let mut sources: Vec<_> =
            window.fresh.iter().map(|source| (source, fresh_rounds, hindsight)).collect();
        // Rather than read all of a large window for a little of each shard, read some of it.
        let chosen = older.iter().filter(|_| rng.f64() < older_rounds / VISIT);
        sources.extend(chosen.map(|source| (source, older_rounds.max(VISIT), 0.0)));

        let mut turns = (0..count).cycle();
        for (n, (source, rounds, hindsight)) in (0..).zip(sources) {
            let visits = ((rounds / VISIT).ceil() as usize).clamp(1, count);
            let at = |visit: usize| rounds * visit as f64 / visits as f64;
            for (visit, pool) in (0..visits).zip(&mut turns) {
                let (shard, seed) = (source.id, seed.derive("phases", n));
                pools[pool].push(Visit { shard, seed, span: at(visit)..at(visit + 1), hindsight });
            }
        }
        pools
    }
}

/// The last of `sources` that hold no more than `room` labels.
fn newest(sources: &[Source], mut room: u64) -> &[Source] {
    let overflows = |source: &Source| {
        room.checked_sub(source.counts.labels()).map(|left| room = left).is_none()
    };
    &sources[sources.iter().rposition(overflows).map_or(0, |n| n + 1)..]
}

#[cfg(test)]
mod tests {
    use yonabe_records::Counts;

    use super::*;

    fn window(older: u32, fresh: u32) -> Window {
        let counts = Counts { static_labels: 300_000, ..Counts::default() };
        let source = |n: u32| Source { id: ShardId::of(&n.to_le_bytes()), counts };
        Window {
            older: (0..older).map(source).collect(),
            fresh: (older..older + fresh).map(source).collect(),
        }
    }

    fn rounds<'a>(visits: impl IntoIterator<Item = &'a Visit>) -> f64 {
        visits.into_iter().map(|visit| visit.span.end - visit.span.start).sum()
    }

    #[test]
    fn pools_stay_small_and_reading_stays_cheap_however_large_the_window() {
        let settings = Settings::default();
        for window in [window(0, 50), window(100, 50), window(1500, 100)] {
            let plan = Plan::new(&window, 1.0, &settings, Seed(1));
            let wanted = window.positions(&settings) as f64 / 300_000.0;
            let visits = || plan.pools.iter().flatten();
            assert!((rounds(visits()) / wanted - 1.0).abs() < 0.05);
            assert!((visits().count() as f64) < 4.5 * wanted);
            assert!(
                plan.pools.iter().all(|pool| rounds(pool) * 300_000.0 < 1.1 * settings.pool as f64)
            );
            for fresh in &window.fresh {
                assert!(rounds(visits().filter(|visit| visit.shard == fresh.id)) > 0.999);
            }
        }
    }

    #[test]
    fn a_last_pass_follows_only_where_static_labels_drown_hindsight() {
        let mut window = window(20, 50);
        window.fresh.iter_mut().for_each(|source| source.counts.plies = 6_000);
        let with_games = Settings { hindsight: Some(true), ..Settings::default() };
        let plan = Plan::new(&window, 1.0, &with_games, Seed(1));
        let [main, last] = &plan.passes[..] else { panic!("{:?}", plan.passes) };
        assert_eq!((last.before, last.pools.end), (main.positions, plan.pools.len()));
        assert_eq!(main.positions + last.positions, window.positions(&with_games));

        // It has each new game's labels twice, and two static labels for each of those.
        let visits = plan.pools[last.pools.clone()].concat();
        assert!(visits.iter().map(|it| it.shard).eq(window.fresh.iter().map(|it| it.id)));
        assert!(visits.iter().all(|it| (it.span.end * it.hindsight - 2.0).abs() < 1e-9));
        assert!((rounds(&visits) * 300_000.0 / last.positions as f64 - 2.0 / 3.0).abs() < 1e-3);

        let few_labels = Settings { reuse: 0.1, ..with_games.clone() };
        let hook = Settings { command: Some("train".into()), ..with_games.clone() };
        for settings in [Settings::default(), few_labels, hook] {
            assert_eq!(Plan::new(&window, 1.0, &settings, Seed(1)).passes.len(), 1);
        }
        window.fresh.iter_mut().for_each(|source| source.counts.search_labels = 20_000);
        assert_eq!(Plan::new(&window, 1.0, &with_games, Seed(1)).passes.len(), 1);
    }

    #[test]
    fn the_oldest_shards_leave_the_window() {
        let (window, settings) =
            (window(10, 2), Settings { window: 1_600_000, ..Settings::default() });
        let plan = Plan::new(&window, 1.0, &settings, Seed(1));
        let read: Vec<_> = plan.pools[0].iter().map(|visit| visit.shard).collect();
        let expected: Vec<_> =
            window.fresh.iter().chain(&window.older[7..]).map(|source| source.id).collect();
        assert_eq!(read, expected);
    }
}
