//! Playing a match somewhere else than on this machine's threads.

use std::error::Error;

use serde::{Deserialize, Serialize};
use yonabe_engine::Game;
use yonabe_stage::Cancel;
use yonabe_storage::Shard;

use super::openings::Dealer;
use super::seats::Seats;
use super::tally::Pair;
use super::{Cast, MatchError, Terms};

/// A bout searches about this many nodes, which takes a core some twenty seconds.
const BOUT_NODES: u64 = 20_000_000;
const PAIR_PLIES: u64 = 250;
const NODES_PER_MILLISECOND: u64 = 1000;

/// Some pairs of a match: a unit of work, with both players in one process or on one machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bout {
    /// The match's terms.
    pub terms: Terms,
    /// Each pair's opening, as the argument of USI's `position`.
    pub openings: Vec<String>,
}

impl Bout {
    /// Plays the pairs one after another, on the calling thread.
    pub fn play(&self, cast: &Cast, cancel: &Cancel) -> Result<Shard, MatchError> {
        let (mut seats, mut shard) = (Seats::new(&self.terms, cast, cancel)?, Shard::default());
        for opening in &self.openings {
            let opening: Game =
                opening.parse().map_err(|error| MatchError::Venue(Box::new(error)))?;
            shard.games.extend(seats.play_pair(&opening, cancel)?);
        }
        Ok(shard)
    }
}

/// A place that plays many [`Bout`]s at once, such as a cluster.
pub trait Venue: Sync {
    /// How many at once.
    fn capacity(&self) -> usize;

    /// Has them played, and hands each one's games to `finished` once, with its index.
    fn host(
        &self,
        bouts: Vec<Bout>,
        cast: &Cast,
        finished: &dyn Fn(usize, Shard),
        cancel: &Cancel,
    ) -> Result<(), Box<dyn Error + Send + Sync>>;
}

/// Sends the rest of a match to `venue`, as many bouts at a time as it has room for.
pub(super) fn tour(
    venue: &dyn Venue,
    (terms, cast): (&Terms, &Cast),
    dealer: &mut Dealer,
    finished: impl Fn(usize, Pair),
    cancel: &Cancel,
) -> Result<(), MatchError> {
    let size = bout_pairs(terms, venue.capacity());
    loop {
        let mut dealt = Vec::new();
        // Bouts begin at the same pairs in every sitting, so a resumed match finds its own again.
        while let Some((number, opening)) = dealer.deal(cancel)? {
            dealt.push((number, opening.to_string()));
            if (number + 1).is_multiple_of(size * venue.capacity()) {
                break;
            }
        }
        let groups: Vec<_> = dealt.chunk_by(|a, b| a.0 / size == b.0 / size).collect();
        if groups.is_empty() {
            return Ok(());
        }
        let bout = |group: &&[(usize, String)]| Bout {
            terms: terms.clone(),
            openings: group.iter().map(|(_, opening)| opening.clone()).collect(),
        };
        let deliver = |index: usize, shard: Shard| {
            let pairs = groups[index].iter().zip(shard.games.as_chunks().0);
            pairs.for_each(|(&(number, _), pair)| finished(number, pair.clone()));
        };
        venue
            .host(groups.iter().map(bout).collect(), cast, &deliver, cancel)
            .map_err(MatchError::Venue)?;
    }
}

fn bout_pairs(terms: &Terms, capacity: usize) -> usize {
    let nodes = terms.sides.iter().map(|side| match side.control.time_allowed() {
        Some(time) => time.as_millis() as u64 * NODES_PER_MILLISECOND,
        None => side.control.node_cap().0,
    });
    let most = BOUT_NODES / PAIR_PLIES / nodes.max().unwrap_or(1).max(1);
    (most as usize).clamp(1, (terms.max_pairs() as usize).div_ceil(capacity))
}
