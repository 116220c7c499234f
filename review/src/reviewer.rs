//! Gathering the opinions on a game.

use std::collections::{HashMap, HashSet};
use std::ops::Not;

use yonabe_engine::{Choice, Color, Move, Net, Nodes, Position, Score};
use yonabe_records::{ForeignGame, Label, NetId, Shard};
use yonabe_relabel::{Champion, Pool, RelabelError};
use yonabe_stage::{Cancel, Progress, Silent};
use yonabe_storage::{Review, Slide};
use yonabe_web::Helpers;

use crate::findings::{self, Turn};
use crate::visitor::{Served, Visitor};
use crate::{ReviewError, Settings};

/// Tournaments stop a game at 512 moves or fewer.
const MAX_MOVES: usize = 600;

/// A spread is taken over about this many of a position's moves, and not over fewer than the second.
const SIBLINGS: usize = 32;
const FEWEST_SIBLINGS: usize = 5;

/// A site's engine and a teacher, ready for any number of games.
pub struct Reviewer {
    served: Served,
    student: Champion,
    engine_nodes: Nodes,
    blunder_loss: f64,
    /// The teacher, twice: to search, and to say what it sees at a glance.
    deep_teachers: Pool,
    quick_teachers: Pool,
    at_once: usize,
}

type Opinions = HashMap<u64, Label>;

impl Reviewer {
    /// The engine will search `engine_nodes` a move, and `at_once` teachers will work side by side.
    pub fn start(
        settings: &Settings,
        (served, engine_nodes): (Served, Nodes),
        (teacher, at_once): (&yonabe_relabel::Settings, usize),
        cancel: &Cancel,
    ) -> Result<Self, ReviewError> {
        let evaluator = Net::from_bytes(&served.weights)?.into();
        let student = Champion { id: NetId::of(&served.weights).into(), evaluator };
        let deep_teachers =
            Pool::start(&teacher.for_analysis(Nodes(settings.nodes)), &student, cancel)?;
        let quick_teachers = Pool::start(&teacher.for_glances(), &student, cancel)?;
        let blunder_loss = settings.blunder_loss;
        Ok(Self {
            served,
            student,
            engine_nodes,
            blunder_loss,
            deep_teachers,
            quick_teachers,
            at_once,
        })
    }

    /// The review of a game from `file`, and a shard of the positions that the run should learn.
    /// `side` is the engine's, if the user has said.
    /// Progress is counted in searches, of which a move takes up to four.
    pub fn review(
        &self,
        file: &str,
        (game, side): (&ForeignGame, Option<Color>),
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<(Review, Shard), ReviewError> {
        let ForeignGame { players, record } = game;
        if record.moves.is_empty() || record.start.pack().is_none() || !record.start.is_possible() {
            return Err(ReviewError::Unfit);
        }
        if record.moves.len() > MAX_MOVES {
            return Err(ReviewError::TooLong { moves: record.moves.len(), most: MAX_MOVES });
        }
        let (helpers, mut turns) = (Helpers::default(), Vec::new());
        let mut visitor = Visitor::arrive(&self.served, &helpers)?;
        for (game, played) in record.histories() {
            let reply = visitor.reply(&game, self.engine_nodes, cancel)?;
            turns.push(Turn::new(*game.position(), played.mv, reply));
            progress.advance(1);
        }
        self.judge_moves(&mut turns, progress, cancel)?;
        self.measure_spreads(&mut turns, cancel)?;
        let loser =
            record.ending.winner().map_or_else(|| findings::side_behind(&turns), Color::not);
        let side = side.or(findings::engines_side(game)).unwrap_or(loser);
        let course = findings::course(&turns, side, self.blunder_loss);
        let slides = course.slides();
        let blunders = findings::worst(&turns, (side, &slides), self.blunder_loss);
        let row = |(number, turn): (usize, &Turn)| {
            let has_it = |&Slide { moves: [first, last], .. }| (first..=last).contains(&number);
            let is_engines = turn.position.side_to_move() == side;
            turn.row(self.blunder_loss, is_engines && slides.iter().any(has_it))
        };
        let review = Review {
            file: file.into(),
            players: players.clone(),
            sfen: record.start.to_string(),
            ending: record.ending.to_string(),
            net: NetId::of(&self.served.weights),
            teacher: self.deep_teachers.info().name.clone(),
            moves: (1..).zip(&turns).map(row).collect(),
            blunders: blunders.iter().map(findings::blunder).collect(),
            side: Some(side.into()),
            line_moves: course.line_moves().filter(|_| side == loser),
            slides,
        };
        Ok((review, findings::lesson(record, &blunders)))
    }

    /// Moves are compared by the positions after them, so that each is searched as far ahead.
    fn judge_moves(
        &self,
        turns: &mut [Turn],
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<(), RelabelError> {
        let mut known = Opinions::new();
        self.ask(
            &self.deep_teachers,
            turns.iter().map(|turn| turn.position),
            &mut known,
            progress,
            cancel,
        )?;
        // Or a teacher that never answered would seem to have found no blunder.
        if known.is_empty() {
            let records = turns.len() as u64;
            return Err(RelabelError::FewLabels { dropped: records, records });
        }
        turns.iter_mut().for_each(|turn| turn.teacher = known.get(&turn.position.key()).copied());
        let children =
            turns.iter().flat_map(|turn| compared_moves(turn).map(|mv| turn.position.after(mv)));
        self.ask(&self.deep_teachers, children, &mut known, progress, cancel)?;
        for turn in turns {
            let worth = |mv| Some((mv, -known.get(&turn.position.after(mv).key())?.score));
            turn.worths = compared_moves(turn).filter_map(worth).collect();
        }
        Ok(())
    }

    fn measure_spreads(&self, turns: &mut [Turn], cancel: &Cancel) -> Result<(), RelabelError> {
        let families: Vec<_> = turns.iter().map(|turn| siblings(&turn.position)).collect();
        let mut known = Opinions::new();
        self.ask(
            &self.quick_teachers,
            families.iter().flatten().copied(),
            &mut known,
            &Silent,
            cancel,
        )?;
        for (turn, family) in turns.iter_mut().zip(families) {
            let both = |it: &Position| {
                Some((self.student.evaluator.evaluate(it), known.get(&it.key())?.score))
            };
            let (ours, theirs): (Vec<_>, Vec<_>) =
                family.iter().filter_map(both).filter(|(_, theirs)| !theirs.is_mate()).unzip();
            turn.spreads =
                (ours.len() >= FEWEST_SIBLINGS).then(|| [spread(&ours), spread(&theirs)]);
        }
        Ok(())
    }

    /// Adds `pool`'s opinion of those `positions` that are not `known`.
    fn ask(
        &self,
        pool: &Pool,
        positions: impl Iterator<Item = Position>,
        known: &mut Opinions,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<(), RelabelError> {
        let mut seen: HashSet<_> = known.keys().copied().collect();
        let new: Vec<_> = positions.filter(|position| seen.insert(position.key())).collect();
        let labels = pool.consult(&new, self.at_once, progress, cancel)?;
        known.extend(new.iter().zip(labels).filter_map(|(it, label)| Some((it.key(), label?))));
        Ok(())
    }
}

/// The moves of the game, of the engine and of the teacher.
fn compared_moves(turn: &Turn) -> impl Iterator<Item = Move> + use<> {
    let engines = match turn.reply.choice {
        Choice::Move(mv) => Some(mv),
        Choice::Resign | Choice::Declare => None,
    };
    [Some(turn.played), engines, turn.teacher.and_then(|label| label.best)].into_iter().flatten()
}

fn siblings(parent: &Position) -> Vec<Position> {
    let children = findings::children(parent);
    children.iter().step_by(children.len().div_ceil(SIBLINGS).max(1)).copied().collect()
}

fn spread(scores: &[Score]) -> Score {
    let mean = |of: &dyn Fn(f64) -> f64| {
        scores.iter().map(|score| of(score.get().into())).sum::<f64>() / scores.len() as f64
    };
    let middle = mean(&|score| score);
    Score::eval(mean(&|score| (score - middle).powi(2)).sqrt().round() as i32)
}
