//! What follows from the opinions on a game.

use std::collections::HashSet;

use yonabe_engine::{Centipawns, Choice, Color, Game, Move, Position, Score};
use yonabe_records::{ForeignGame, GameRecord, Label, Origin, Record, Shard};
use yonabe_storage::{Blunder, Mark, Opinion, ReviewedMove, Slide};

use crate::course::{Course, LOST, Step};
use crate::visitor::Reply;

/// The run learns from this many of a game's blunders. Later ones mostly follow from the worst.
const LESSONS: usize = 8;
const LESSONS_OF_A_SLIDE: usize = 3;
/// A net is saturated where the lead is beyond the first, and its moves spread less than the
/// teacher's by the factor in the second.
const DECIDED: i32 = 1000;
const FLATNESS: i32 = 4;

/// One move of the game, with all that is known of it.
pub(crate) struct Turn {
    pub position: Position,
    pub played: Move,
    pub reply: Reply,
    pub teacher: Option<Label>,
    /// What the teacher makes of some moves, for the mover.
    pub worths: Vec<(Move, Score)>,
    /// The net's and the teacher's.
    pub spreads: Option<[Score; 2]>,
}

impl Turn {
    pub(crate) const fn new(position: Position, played: Move, reply: Reply) -> Self {
        Self { position, played, reply, teacher: None, worths: Vec::new(), spreads: None }
    }

    /// The win rate that `choice` gives away. The teacher's own choice gives away none.
    fn loss(&self, choice: Choice) -> Option<f64> {
        let worth = |wanted| self.worths.iter().find(|&&(mv, _)| Choice::Move(mv) == wanted);
        let best = worth(Choice::Move(self.teacher?.best?))?.1;
        Some((best.win_rate() - worth(choice)?.1.win_rate()).max(0.0))
    }

    fn is_saturated(&self) -> bool {
        let is_flat = |[ours, theirs]: [Score; 2]| ours.get() * FLATNESS < theirs.get();
        self.teacher.is_some_and(|it| it.score.get().abs() >= DECIDED)
            && self.spreads.is_some_and(is_flat)
    }

    pub(crate) fn row(&self, blunder_loss: f64, is_in_slide: bool) -> ReviewedMove {
        let opinion = |choice: Choice, score: Score, side: usize| Opinion {
            choice: choice.to_string(),
            cp: Centipawns::from(score).0,
            spread: self.spreads.map(|spreads| Centipawns::from(spreads[side]).0),
        };
        let (played_loss, engine_loss) =
            (self.loss(Choice::Move(self.played)), self.loss(self.reply.choice));
        let marks = [
            (Mark::Blunder, engine_loss >= Some(blunder_loss)),
            (Mark::GameBlunder, played_loss >= Some(blunder_loss)),
            (Mark::Slide, is_in_slide),
            (Mark::Saturated, self.is_saturated()),
            (Mark::Book, self.reply.is_from_book),
        ];
        ReviewedMove {
            played: self.played.to_string(),
            played_loss,
            engine: opinion(self.reply.choice, self.reply.score, 0),
            engine_loss,
            milliseconds: self.reply.milliseconds,
            teacher: self
                .teacher
                .map(|it| opinion(it.best.map_or(Choice::Declare, Choice::Move), it.score, 1)),
            marks: marks.into_iter().filter_map(|(mark, holds)| holds.then_some(mark)).collect(),
        }
    }
}

/// The engine's side, as far as a record tells: the player that the play page has named, or else
/// the loser, since nobody hands over a game for its winner's sake.
pub fn engines_side(ForeignGame { players, record }: &ForeignGame) -> Option<Color> {
    match players.each_ref().map(|name| name.to_lowercase().starts_with("yonabe")) {
        [true, false] => Some(Color::Black),
        [false, true] => Some(Color::White),
        _ => record.ending.winner().map(|winner| !winner),
    }
}

/// The side that the teacher has behind after the last move that it judged.
pub(crate) fn side_behind(turns: &[Turn]) -> Color {
    let behind = |turn: &Turn| {
        let worth = turn.worths.iter().find(|it| it.0 == turn.played).map(|it| it.1);
        let (score, mover) = (worth.or(Some(turn.teacher?.score))?, turn.position.side_to_move());
        Some(if score < Score::ZERO { mover } else { !mover })
    };
    turns.iter().rev().find_map(behind).unwrap_or(Color::White)
}

pub(crate) fn course(turns: &[Turn], side: Color, blunder_loss: f64) -> Course {
    let step = |(index, turn): (usize, &Turn)| {
        let is_blunder = turn.loss(Choice::Move(turn.played)) >= Some(blunder_loss);
        let score = turn.teacher.filter(|_| turn.position.side_to_move() == side)?.score;
        Some(Step { index, score, is_blunder })
    };
    Course { steps: turns.iter().enumerate().filter_map(step).collect(), blunder_loss }
}

/// What lost the game for `side`, the worst first: the blunders that it made or would make now
/// before it was lost, and the dearest moves of each slide.
pub(crate) fn worst<'a>(
    turns: &'a [Turn],
    (side, slides): (Color, &[Slide]),
    blunder_loss: f64,
) -> Vec<(&'a Turn, Choice)> {
    let is_open = |turn: &&Turn| {
        turn.position.side_to_move() == side && turn.teacher.is_some_and(|it| it.score.get() > LOST)
    };
    let blunder = |turn: &'a Turn| {
        let choices = [turn.reply.choice, Choice::Move(turn.played)];
        let mut losses = choices.into_iter().filter_map(|it| Some((turn.loss(it)?, it)));
        losses.find(|&(loss, _)| loss >= blunder_loss).map(|(loss, it)| (loss, turn, it))
    };
    let mut mistakes: Vec<_> = turns.iter().filter(is_open).filter_map(blunder).collect();
    for &Slide { moves: [first, last], loss, .. } in slides {
        let cost = |turn: &Turn| turn.loss(Choice::Move(turn.played)).unwrap_or(0.0);
        let mut steps: Vec<_> = turns[first - 1..last].iter().filter(is_open).collect();
        steps.retain(|&turn| cost(turn) > 0.0 && blunder(turn).is_none());
        steps.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        let dearest = steps.into_iter().take(LESSONS_OF_A_SLIDE);
        mistakes.extend(dearest.map(|turn| (loss, turn, Choice::Move(turn.played))));
    }
    mistakes.sort_by(|a, b| b.0.total_cmp(&a.0));
    mistakes.into_iter().take(LESSONS).map(|(_, turn, choice)| (turn, choice)).collect()
}

pub(crate) fn blunder((turn, choice): &(&Turn, Choice)) -> Blunder {
    Blunder { sfen: turn.position.to_string(), mv: choice.to_string() }
}

/// The game's positions, and for each blunder every alternative at each step of the line that the
/// engine expects. What it misjudges is seldom the position itself, and mostly one that it aims for.
pub(crate) fn lesson(game: &GameRecord, blunders: &[(&Turn, Choice)]) -> Shard {
    let (mut shard, mut parents) = (Shard::default(), Vec::new());
    shard.add_game(game.clone());
    for (turn, _) in blunders {
        let mut expected = Game::new(turn.position);
        turn.reply.line.iter().take_while(|&&mv| expected.play(mv).is_ok()).for_each(drop);
        parents.extend_from_slice(expected.positions());
    }
    let mut seen = HashSet::new();
    for (family, parent) in (0..).zip(parents.iter().filter(|parent| seen.insert(parent.key()))) {
        let record = |child: &Position| Record::unlabelled(child, 0, Origin::Sibling { family });
        shard.records.extend(children(parent).iter().filter_map(record));
    }
    shard
}

/// The positions one move on that a net is asked to evaluate, which one in check is not.
pub(crate) fn children(parent: &Position) -> Vec<Position> {
    parent.legal_moves().iter().map(|&mv| parent.after(mv)).filter(|it| !it.in_check()).collect()
}
