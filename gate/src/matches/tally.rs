//! Turns pairs of games, in the order they were started, into a [`Standing`].

use std::collections::HashSet;

use yonabe_engine::Color;
use yonabe_records::{Ending, GameRecord, Source};

use super::{Conclusion, Standing, Terms};
use crate::Decision;

/// The first side plays Black in the first game and White in the second.
pub(super) type Pair = [GameRecord; 2];

/// A match is void as soon as its faults pass this many and one game in fifty.
const TOLERATED_FAULTS: u32 = 2;

pub(super) struct Tally<'a> {
    terms: &'a Terms,
    pub standing: Standing,
    /// Where the scored games ended. Games that merge by transposition end alike too.
    endings: HashSet<u64>,
}

impl<'a> Tally<'a> {
    pub fn new(terms: &'a Terms) -> Self {
        Self { terms, standing: Standing::default(), endings: HashSet::new() }
    }

    pub fn is_over(&self) -> bool {
        self.standing.conclusion.is_some()
    }

    /// Counts the next pair, and ends the match if that settles it.
    pub fn add(&mut self, pair: &Pair) {
        self.standing.games += 2;
        self.note_conduct(pair);
        if !pair.iter().any(|game| matches!(game.ending, Ending::Fault(_))) {
            self.score(pair);
        }

        let Standing { games, pairs, .. } = self.standing;
        self.standing.conclusion = None;
        match self.terms.sprt.and_then(|sprt| sprt.decide(&pairs)) {
            _ if self.standing.faults() > TOLERATED_FAULTS + games / 50 => {
                self.end(Conclusion::Void)
            }
            Some(Decision::Accept) => self.end(Conclusion::Accepted),
            Some(Decision::Reject) => self.end(Conclusion::Rejected),
            None if games / 2 >= self.terms.max_pairs() => self.end(Conclusion::AllPlayed),
            None => {}
        }
    }

    /// Ends the match. One too short for the tolerance to bind is void if a tenth of it faulted.
    pub fn end(&mut self, conclusion: Conclusion) {
        let too_faulty = self.standing.faults() * 10 > self.standing.games;
        self.standing.conclusion = Some(if too_faulty { Conclusion::Void } else { conclusion });
    }

    fn note_conduct(&mut self, pair: &Pair) {
        for (black, game) in pair.iter().enumerate() {
            let side = |color: Color| color.index() ^ black;
            if let Ending::Fault(fault) = &game.ending {
                self.standing.conduct[side(fault.side)].faults.record(fault.kind);
            }
            for (position, _) in game.replay().filter(|(_, mv)| mv.source == Source::Unsearched) {
                self.standing.conduct[side(position.side_to_move())].unsearched_moves += 1;
            }
        }
    }

    fn score(&mut self, pair: &Pair) {
        let standing = &mut self.standing;
        let endings = pair.each_ref().map(|game| game.final_position().key());
        if endings.iter().any(|ending| self.endings.contains(ending)) {
            standing.duplicate_pairs += 1;
            return;
        }
        self.endings.extend(endings);
        standing.identical_pairs += u32::from(endings[0] == endings[1]);

        let mut half_points = 0;
        for (game, ours) in pair.iter().zip([Color::Black, Color::White]) {
            let (count, earned) = match game.ending.winner() {
                Some(winner) if winner == ours => (&mut standing.wins, 2),
                Some(_) => (&mut standing.losses, 0),
                None => (&mut standing.draws, 1),
            };
            *count += 1;
            half_points += earned;
        }
        standing.pairs.0[half_points] += 1;
        standing.llr_path.extend(self.terms.sprt.map(|sprt| sprt.llr(&standing.pairs)));
    }
}
