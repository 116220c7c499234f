//! Deals each pair of a match an opening of its own.

use std::collections::HashSet;

use yonabe_engine::{Evaluator, Game, Position};
use yonabe_records::{GameRecord, Source, SymmetricKey};
use yonabe_selfplay::{Line, OpeningFile, OpeningUse, Openings};
use yonabe_stage::{Cancel, Seed};

use super::tally::Pair;
use super::{Assets, MatchError, Terms};

pub(super) struct OpeningQueue {
    seed: Seed,
    /// The openings that were given, shuffled.
    given: Option<Vec<Game>>,
    tops_up: bool,
    line: Option<Line>,
    used: HashSet<SymmetricKey>,
    /// The place in the sequence of openings. Skipped repeats put it ahead of `next_pair`.
    next_opening: usize,
    next_pair: usize,
    max_pairs: usize,
}

impl OpeningQueue {
    /// Carries on after `played`, with the openings that an unbroken match would have had.
    pub fn new(
        terms: &Terms,
        assets: &Assets,
        played: &[Pair],
        cancel: &Cancel,
    ) -> Result<Self, MatchError> {
        let mut given = match &terms.openings {
            Some(file) => Some(OpeningFile::read(file)?.openings),
            None => book_positions(terms, assets)?,
        };
        let line = terms.line.as_deref().map(str::parse).transpose()?;
        given.iter_mut().for_each(|games| terms.seed.derive("shuffle", 0).rng().shuffle(games));
        Ok(Self {
            seed: terms.seed,
            given,
            tops_up: terms.tops_up_openings,
            line: line.map(|moves| Line::new(moves, cancel)).transpose()?,
            used: played.iter().map(|[game, _]| SymmetricKey::of(&end_of_opening(game))).collect(),
            next_opening: played.len(),
            next_pair: played.len(),
            max_pairs: terms.max_pairs() as usize,
        })
    }

    /// The next pair's number and opening, unless the pairs or the openings are used up.
    pub fn take(&mut self, cancel: &Cancel) -> Result<Option<(usize, Game)>, MatchError> {
        while self.next_pair < self.max_pairs {
            let Some(opening) = self.opening(self.next_opening, cancel)? else { break };
            self.next_opening += 1;
            if self.used.insert(SymmetricKey::of(opening.position())) {
                self.next_pair += 1;
                return Ok(Some((self.next_pair - 1, opening)));
            }
        }
        Ok(None)
    }

    fn opening(&self, index: usize, cancel: &Cancel) -> Result<Option<Game>, MatchError> {
        let seed = self.seed.derive("opening", index as u64);
        if let Some(line) = &self.line {
            return Ok(Some(line.start(OpeningUse::Match, seed, cancel)?));
        }
        if let Some(given) = self.given.as_ref().filter(|it| index < it.len() || !self.tops_up) {
            return Ok(given.get(index).cloned());
        }
        // The hand-written evaluation judges balance, so that no net chooses its own ground.
        Ok(Some(Openings::new(Evaluator::Handwritten, OpeningUse::Match, seed).make(cancel)?))
    }
}

/// Those of the first side's book, or else of the second's.
fn book_positions(terms: &Terms, assets: &Assets) -> Result<Option<Vec<Game>>, MatchError> {
    let books = [assets.book_of(&terms.sides[0])?, assets.book_of(&terms.sides[1])?];
    let mut books = books.iter().flatten();
    let Some(book) = books.next() else { return Ok(None) };
    let mut positions = book.positions();
    if let Some(other) = books.next().filter(|_| terms.only_book_changes) {
        positions.retain(|position| book.moves(position) != other.moves(position));
    }
    Ok(Some(positions.into_iter().map(Game::new).collect()))
}

fn end_of_opening(game: &GameRecord) -> Position {
    let opening = game.moves.iter().take_while(|played| played.source == Source::Opening);
    opening.fold(game.start, |position, played| position.after(played.mv))
}
