//! One thread's copy of both players, and what they are made from.

use std::collections::BTreeMap;
use std::sync::Arc;

use yonabe_engine::{Book, Evaluator, Game, Parameters};
use yonabe_records::{BookId, EvaluatorId};
use yonabe_selfplay::{OwnPlayer, Player, play};
use yonabe_stage::{Cancel, Cancelled};

use super::tally::Pair;
use super::usi_player::UsiPlayer;
use super::{Contestant, MatchError, Side, Terms};

/// The nets and books that a match's terms name.
#[derive(Clone, Default)]
pub struct Assets {
    /// The evaluators.
    pub evaluators: BTreeMap<EvaluatorId, Evaluator>,
    /// The books.
    pub books: BTreeMap<BookId, Arc<Book>>,
}

impl Assets {
    /// One evaluator alone.
    pub fn of(id: EvaluatorId, evaluator: Evaluator) -> Self {
        Self { evaluators: [(id, evaluator)].into(), ..Self::default() }
    }

    /// Gathers what `terms` name.
    pub fn load<E>(
        terms: &Terms,
        evaluator: impl Fn(EvaluatorId) -> Result<Evaluator, E>,
        book: impl Fn(BookId) -> Result<Book, E>,
    ) -> Result<Self, E> {
        let mut assets = Self::default();
        for side in &terms.sides {
            if let Contestant::Own(id) = side.contestant {
                assets.evaluators.insert(id, evaluator(id)?);
            }
            if let Some(id) = side.book {
                assets.books.insert(id, book(id)?.into());
            }
        }
        Ok(assets)
    }

    pub(super) fn book_of(&self, side: &Side) -> Result<Option<Arc<Book>>, MatchError> {
        let book =
            |id| self.books.get(&id).cloned().ok_or_else(|| MatchError::Missing(id.to_string()));
        side.book.map(book).transpose()
    }
}

pub(super) struct Players<'a> {
    terms: &'a Terms,
    players: [Box<dyn Player>; 2],
}

impl<'a> Players<'a> {
    /// An engine that cannot start is an error and not a fault: no game of it would mean anything.
    pub fn new(terms: &'a Terms, assets: &Assets, cancel: &Cancel) -> Result<Self, MatchError> {
        let seat = |side: &Side| -> Result<Box<dyn Player>, MatchError> {
            Ok(match &side.contestant {
                Contestant::Own(id) => {
                    let missing = || MatchError::Missing(id.to_string());
                    let evaluator = assets.evaluators.get(id).ok_or_else(missing)?;
                    let mut parameters = Parameters::default();
                    for (name, &value) in &side.parameters {
                        let missing = || MatchError::Missing(name.clone());
                        Parameters::named(name).ok_or_else(missing)?.set(&mut parameters, value);
                    }
                    let player = OwnPlayer::new(evaluator.clone(), terms.hash_mib)
                        .with_parameters(parameters);
                    Box::new(match assets.book_of(side)? {
                        Some(book) => player.with_book(book, terms.seed),
                        None => player,
                    })
                }
                Contestant::Usi(spec) => {
                    let margin = terms.rules(0).time_margin;
                    Box::new(UsiPlayer::start(spec, side.control, margin, cancel)?)
                }
            })
        };
        Ok(Self { terms, players: [seat(&terms.sides[0])?, seat(&terms.sides[1])?] })
    }

    pub fn play_pair(&mut self, opening: &Game, cancel: &Cancel) -> Result<Pair, Cancelled> {
        let [first, second] = &mut self.players;
        Ok([
            play(opening, [first.as_mut(), second.as_mut()], &self.terms.rules(0), cancel)?,
            play(opening, [second.as_mut(), first.as_mut()], &self.terms.rules(1), cancel)?,
        ])
    }
}
