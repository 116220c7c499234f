//! Playing a match somewhere else than on this machine's threads.

use std::error::Error;

use serde::{Deserialize, Serialize};
use yonabe_engine::Game;
use yonabe_records::Shard;
use yonabe_stage::Cancel;

use super::openings::OpeningQueue;
use super::players::Players;
use super::tally::Pair;
use super::{Assets, MatchError, Terms};

/// A batch searches about this many nodes, which takes a core some twenty seconds.
const BATCH_NODES: u64 = 20_000_000;
const PAIR_PLIES: u64 = 250;
const NODES_PER_MILLISECOND: u64 = 1000;

/// Some pairs of a match: a unit of work, with both players in one process or on one machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PairBatch {
    /// The match's terms.
    pub terms: Terms,
    /// Each pair's opening, as the argument of USI's `position`.
    pub openings: Vec<String>,
}

impl PairBatch {
    /// Plays the pairs one after another, on the calling thread.
    pub fn play(&self, assets: &Assets, cancel: &Cancel) -> Result<Shard, MatchError> {
        let (mut players, mut shard) =
            (Players::new(&self.terms, assets, cancel)?, Shard::default());
        for opening in &self.openings {
            let opening: Game =
                opening.parse().map_err(|error| MatchError::Executor(Box::new(error)))?;
            shard.games.extend(players.play_pair(&opening, cancel)?);
        }
        Ok(shard)
    }
}

/// A place that plays many [`PairBatch`]s at once, such as a cluster.
pub trait Executor: Sync {
    /// How many at once.
    fn capacity(&self) -> usize;

    /// Has them played, and hands each one's games to `finished` once, with its index.
    fn execute(
        &self,
        batches: Vec<PairBatch>,
        assets: &Assets,
        finished: &dyn Fn(usize, Shard),
        cancel: &Cancel,
    ) -> Result<(), Box<dyn Error + Send + Sync>>;
}

/// Sends the rest of a match to `executor`, as many batches at a time as it has room for.
pub(super) fn play_remotely(
    executor: &dyn Executor,
    (terms, assets): (&Terms, &Assets),
    openings: &mut OpeningQueue,
    finished: impl Fn(usize, Pair),
    cancel: &Cancel,
) -> Result<(), MatchError> {
    let size = batch_pairs(terms, executor.capacity());
    loop {
        let mut taken = Vec::new();
        // Bouts begin at the same pairs in every sitting, so a resumed match finds its own again.
        while let Some((number, opening)) = openings.take(cancel)? {
            taken.push((number, opening.to_string()));
            if (number + 1).is_multiple_of(size * executor.capacity()) {
                break;
            }
        }
        let groups: Vec<_> = taken.chunk_by(|a, b| a.0 / size == b.0 / size).collect();
        if groups.is_empty() {
            return Ok(());
        }
        let batch = |group: &&[(usize, String)]| PairBatch {
            terms: terms.clone(),
            openings: group.iter().map(|(_, opening)| opening.clone()).collect(),
        };
        let deliver = |index: usize, shard: Shard| {
            let pairs = groups[index].iter().zip(shard.games.as_chunks().0);
            pairs.for_each(|(&(number, _), pair)| finished(number, pair.clone()));
        };
        executor
            .execute(groups.iter().map(batch).collect(), assets, &deliver, cancel)
            .map_err(MatchError::Executor)?;
    }
}

fn batch_pairs(terms: &Terms, capacity: usize) -> usize {
    let nodes = terms.sides.iter().map(|side| match side.control.time_allowed() {
        Some(time) => time.as_millis() as u64 * NODES_PER_MILLISECOND,
        None => side.control.node_cap().0,
    });
    let most = BATCH_NODES / PAIR_PLIES / nodes.max().unwrap_or(1).max(1);
    (most as usize).clamp(1, (terms.max_pairs() as usize).div_ceil(capacity))
}
