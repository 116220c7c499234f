//! Growing the book, a round of positions at a time.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::time::Duration;

use rayon::prelude::*;
use yonabe_engine::{
    Book, BookMove, Game, Host, Info, Limits, Move, Nodes, Position, Score, Searcher,
};
use yonabe_relabel::{Champion, Pool, RelabelError};
use yonabe_selfplay::{Focus, Starts, Unit, UnitError, play_unit};
use yonabe_stage::{Cancel, Progress, Seed, Silent};

use crate::frontier::Frontier;
use crate::results::LAST_PLY;
use crate::{Results, Settings};

/// Positions that go to the teacher together.
pub(crate) const ROUND: usize = 24;
/// The moves that are considered: the teacher's, the champion's best few, and the most played.
const SEARCHED_CANDIDATES: usize = 5;
const PLAYED_CANDIDATES: usize = 2;
/// A book move is one of the best few, at most this far behind the best, and keeps the score within
/// [`BALANCE`]. A pawn is 90.
const MOST_MOVES: usize = 3;
const MARGIN: i32 = 40;
const BALANCE: i32 = 250;
/// A move that is this much worse than the best is played 1/e as often.
const TEMPERATURE: f64 = 25.0;
/// The chance that a visitor prefers any of the candidates to the book's moves.
const DEVIATION: f64 = 0.4;
/// A move's weight is how often it would come in this many games, so that positions compare too.
pub(crate) const GAMES: f64 = 1e6;

/// Why no book was built.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The teacher failed, or the caller asked for a stop.
    #[error(transparent)]
    Teacher(#[from] RelabelError),
    /// Self-play failed, or the caller asked for a stop.
    #[error(transparent)]
    SelfPlay(#[from] UnitError),
}

/// What a book is built from. It works on the current rayon pool.
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    /// The `[book]` table.
    pub settings: &'a Settings,
    /// It suggests moves, and plays the games that they lack.
    pub champion: &'a Champion,
    /// How it plays those.
    pub selfplay: &'a yonabe_selfplay::Settings,
    /// The teacher, and how many of it may work at once.
    pub teacher: (&'a yonabe_relabel::Settings, usize),
    /// The source of all chance.
    pub seed: Seed,
    /// Counts the book's positions.
    pub progress: &'a dyn Progress,
    /// Stops the work.
    pub cancel: &'a Cancel,
}

/// A position's candidates with the teacher's scores for the mover, the best first.
type Scored = Vec<(Move, Score)>;

impl Builder<'_> {
    /// Builds a book on the `results` of the run's games.
    pub fn build(&self, mut results: Results) -> Result<Book, BuildError> {
        let analysis = self.teacher.0.for_analysis(Nodes(self.settings.nodes));
        let teachers = Pool::start(&analysis, self.champion, self.cancel)?;
        let (mut book, mut frontier) = (Book::default(), Frontier::until(LAST_PLY));
        frontier.offer(Position::start(), 1.0);
        // A teacher that sees no balance anywhere must not keep this going for ever.
        for _ in 0..4 * (self.settings.positions.div_ceil(ROUND) + 1) {
            let (positions, chances): (Vec<_>, Vec<_>) =
                frontier.take(ROUND.min(self.settings.positions - book.len())).into_iter().unzip();
            let scored = self.score(&positions, &results, &teachers)?;
            self.play_for_support(&positions, &scored, &mut results)?;
            for ((position, chance), scored) in positions.iter().zip(chances).zip(&scored) {
                let holds_up = |it: &BookMove| {
                    results.of(&position.after(it.mv)).holds_up(self.settings.games)
                };
                let moves: Vec<_> = sound(scored).filter(holds_up).collect();
                let weight: f64 = moves.iter().map(|it| f64::from(it.weight)).sum();
                for &known in &moves {
                    let chance = chance * (1.0 - DEVIATION) * f64::from(known.weight) / weight;
                    let plays = (chance * GAMES).ceil() as u32;
                    if book.add(position, BookMove { weight: plays, ..known }) {
                        frontier.offer(position.after(known.mv), chance);
                    }
                }
                for &(mv, _) in scored.iter().filter(|(_, score)| score.get().abs() <= BALANCE) {
                    frontier.offer(position.after(mv), chance * DEVIATION / scored.len() as f64);
                }
                self.progress.advance((!moves.is_empty()).into());
            }
        }
        Ok(book)
    }

    fn score(
        &self,
        positions: &[Position],
        results: &Results,
        teachers: &Pool,
    ) -> Result<Vec<Scored>, RelabelError> {
        let consult = |positions: &[Position]| {
            teachers.consult(positions, self.teacher.1, &Silent, self.cancel)
        };
        let candidates: Vec<_> = (positions, consult(positions)?)
            .into_par_iter()
            .map(|(position, label)| {
                self.candidates(position, label.and_then(|it| it.best), results)
            })
            .collect();
        let families = positions.iter().zip(&candidates);
        let children =
            families.flat_map(|(parent, moves)| moves.iter().map(|&mv| parent.after(mv)));
        let mut labels = consult(&children.collect::<Vec<_>>())?.into_iter();
        let score = |moves: Vec<Move>| {
            let moves = moves.into_iter().zip(&mut labels);
            let mut scored: Scored =
                moves.filter_map(|(mv, label)| Some((mv, -label?.score))).collect();
            scored.sort_by_key(|&(_, score)| Reverse(score));
            scored
        };
        Ok(candidates.into_iter().map(score).collect())
    }

    fn candidates(
        &self,
        position: &Position,
        teachers: Option<Move>,
        results: &Results,
    ) -> Vec<Move> {
        let games = |&mv: &Move| results.of(&position.after(mv)).games;
        let mut played = position.legal_moves().to_vec();
        played.retain(|mv| games(mv) >= self.settings.games);
        played.sort_by_cached_key(|mv| Reverse(games(mv)));
        played.truncate(PLAYED_CANDIDATES);

        let mut moves = self.shortlist(position, Nodes(self.settings.nodes));
        moves.extend(teachers.into_iter().chain(played));
        moves.sort_by_key(|mv| mv.bits());
        moves.dedup();
        moves
    }

    /// The champion's best few moves.
    pub(crate) fn shortlist(&self, position: &Position, nodes: Nodes) -> Vec<Move> {
        let limits = Limits { extra_lines: SEARCHED_CANDIDATES - 1, ..Limits::nodes(nodes) };
        let shortlist = Shortlist { moves: RefCell::default(), cancel: self.cancel };
        Searcher::new(self.champion.evaluator.clone(), 2).search(
            &Game::new(*position),
            &limits,
            &shortlist,
        );
        shortlist.moves.take().into_iter().flatten().collect()
    }

    /// Has the champion play on from each sound move that has too few games.
    fn play_for_support(
        &self,
        positions: &[Position],
        scored: &[Scored],
        results: &mut Results,
    ) -> Result<(), UnitError> {
        let families = positions.iter().zip(scored);
        let children =
            families.flat_map(|(parent, scored)| sound(scored).map(|it| parent.after(it.mv)));
        let settings = yonabe_selfplay::Settings {
            neighbours: 0,
            played_out_share: 0.0,
            ..self.selfplay.clone()
        };
        let unit = |child: Position| Unit {
            settings: settings.clone(),
            games: self.settings.games.saturating_sub(results.of(&child).games),
            starts: Starts { sfens: vec![child.to_string()], share: 1.0 },
            focus: Focus::default(),
            seed: self.seed.derive("games", child.key()),
        };
        let units: Vec<_> = children.map(unit).filter(|unit| unit.games > 0).collect();
        let Champion { id, evaluator } = self.champion;
        let shards: Result<Vec<_>, _> = units
            .par_iter()
            .map(|unit| play_unit(unit, evaluator, *id, &Silent, self.cancel))
            .collect();
        shards?.iter().flat_map(|shard| &shard.games).for_each(|game| results.add(game));
        Ok(())
    }
}

/// The moves that the teacher would have in the book.
fn sound(scored: &Scored) -> impl Iterator<Item = BookMove> {
    let best = scored.first().map_or(0, |(_, score)| score.get());
    let is_sound =
        move |score: Score| best <= BALANCE && score.get() >= (best - MARGIN).max(-BALANCE);
    scored.iter().take(MOST_MOVES).filter(move |it| is_sound(it.1)).map(move |&(mv, score)| {
        BookMove {
            mv,
            score: Some(score),
            weight: (100.0 * (f64::from(score.get() - best) / TEMPERATURE).exp()).round() as u32,
        }
    })
}

/// Keeps the first move of each line of a search.
struct Shortlist<'a> {
    moves: RefCell<[Option<Move>; SEARCHED_CANDIDATES]>,
    cancel: &'a Cancel,
}

impl Host for Shortlist<'_> {
    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn should_stop(&self) -> bool {
        self.cancel.is_cancelled()
    }

    fn inform(&self, info: &Info) {
        self.moves.borrow_mut()[info.rank - 1] = info.pv.first().copied();
    }
}
