//! Picks the positions of a unit's games that go to the teacher.

use std::collections::HashSet;
use std::slice;

use fastrand::Rng;
use yonabe_engine::{Position, Score};
use yonabe_records::{Ending, GameRecord, Origin, Record, SymmetricKey};
use yonabe_stage::Seed;

use super::Settings;
use super::explorer::Visits;
use super::focus::Emphasis;
use super::scatter::scatter;
use super::siblings::families;

/// The share of neighbours that stay as the search saw them.
const UNSCATTERED_SHARE: f64 = 0.2;
/// How often a neighbour is tried for before it is done without.
const ATTEMPTS: usize = 3;

pub(super) struct Sampler<'a> {
    settings: &'a Settings,
    rng: Rng,
    seen: Seen,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(settings: &'a Settings, seed: Seed) -> Self {
        Self { settings, rng: seed.rng(), seen: Seen::default() }
    }

    /// Appends to `records` the positions picked from `game`, the `index`th of its shard.
    pub(super) fn sample(
        &mut self,
        game: &GameRecord,
        (visits, emphasis): (&Visits, Emphasis),
        index: u32,
        is_holdout: bool,
        records: &mut Vec<Record>,
    ) {
        // A played position stands for its game's result, and such a game has none.
        if matches!(game.ending, Ending::Fault(_)) {
            return;
        }
        let record = |position: &Position, origin| {
            Record::unlabelled(position, index, origin).expect("a game keeps its kings")
        };
        // Picked before any neighbour, which could otherwise take the place of a later one.
        let played = self.played_positions(game);
        for (position, _) in &played {
            records.push(record(position, Origin::Played));
            let visited = visits.get(&position.ply()).filter(|visited| !visited.is_empty());
            let bases = visited.map_or(slice::from_ref(position), Vec::as_slice);
            // A net is probed on positions that it will meet.
            let ply = position.ply();
            let most_shifts = if is_holdout { 0 } else { emphasis.scatter(ply, self.settings) };
            for base in bases.iter().cycle().take(emphasis.neighbours(ply, self.settings)) {
                let neighbour = self.neighbour(base, most_shifts);
                records.extend(neighbour.map(|it| record(&it, Origin::Neighbour)));
            }
        }

        if is_holdout {
            let parents = played.iter().filter_map(|&(position, score)| Some((position, score?)));
            for (family, children) in (0..).zip(families(parents.collect(), &mut self.rng)) {
                records.extend(children.iter().map(|it| record(it, Origin::Sibling { family })));
            }
        }
    }

    /// `base` or a scattering of it, which the unit has not recorded yet.
    fn neighbour(&mut self, base: &Position, most_shifts: u8) -> Option<Position> {
        let stays = most_shifts == 0 || self.rng.f64() < UNSCATTERED_SHARE;
        if stays && self.seen.admit(base) {
            return Some(*base);
        }
        let shifts = self.rng.choice(1..=most_shifts)?;
        let mut attempts = (0..ATTEMPTS).filter_map(|_| scatter(base, shifts, &mut self.rng));
        attempts.find(|scattered| self.seen.admit(scattered))
    }

    /// Positions that a move was played from, with that move's score. Each is picked by its own
    /// throw of the dice: a stride would favour one colour.
    fn played_positions(&mut self, game: &GameRecord) -> Vec<(Position, Option<Score>)> {
        game.replay()
            .filter(|_| self.rng.f64() < self.settings.sampled_share)
            .filter(|(position, _)| !position.in_check() && self.seen.admit(position))
            .map(|(position, played)| (position, played.score))
            .collect()
    }
}

/// The positions that the unit has recorded.
#[derive(Default)]
struct Seen(HashSet<SymmetricKey>);

impl Seen {
    /// Notes `position`, unless it is reserved for matches or has been seen.
    fn admit(&mut self, position: &Position) -> bool {
        let key = SymmetricKey::of(position);
        !key.is_reserved() && self.0.insert(key)
    }
}
