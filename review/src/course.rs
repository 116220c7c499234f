//! How the game went for the engine, move by move: where it slid, and where its trouble began.

use std::ops::Range;

use yonabe_engine::{Centipawns, Score};
use yonabe_storage::Slide;

/// The engine's side is lost from here on, and what it does then is not what lost the game.
pub(crate) const LOST: i32 = -540;
/// A slide has at least two of the engine's moves, and at most this many.
const LONGEST_SLIDE: usize = 12;
/// A move at either end of a slide has to cost this much of the win rate.
const LEAST_STEP: f64 = 0.005;
/// A line ends just before the engine has lost this share of a slide. By then the
/// attack has taken shape, and the game can still be saved.
const LINE_SHARE: f64 = 0.5;
/// Trouble that begins sooner than this is no opening's doing, and nor is any that begins later.
const LINE_MOVES: Range<usize> = 6..41;

/// A position in which the engine was to move.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// How many moves came before it.
    pub index: usize,
    /// The teacher's, for the engine.
    pub score: Score,
    /// Whether the game's move was a blunder.
    pub is_blunder: bool,
}

/// The engine's turns that the teacher has judged, in order.
pub(crate) struct Course {
    pub steps: Vec<Step>,
    /// How much of the win rate a blunder gives away, and so a slide.
    pub blunder_loss: f64,
}

impl Course {
    pub(crate) fn slides(&self) -> Vec<Slide> {
        let slide = |Range { start, end }: Range<usize>| {
            let (first, after) = (self.steps[start], self.steps[end]);
            Slide {
                moves: [first.index + 1, self.steps[end - 1].index + 1],
                cp: [first, after].map(|step| Centipawns::from(step.score).0),
                loss: self.fall(start..end),
            }
        };
        self.slides_in(0..self.steps.len().saturating_sub(1)).into_iter().map(slide).collect()
    }

    /// How many moves had been played halfway down the engine's first slide, or before its first
    /// blunder, if that was in the opening.
    pub(crate) fn line_moves(&self) -> Option<usize> {
        let slides = self.slides_in(0..self.steps.len().saturating_sub(1));
        let still_sound = slides.first().and_then(|slide| {
            let bearable = LINE_SHARE * self.fall(slide.clone());
            slide.clone().take_while(|&step| self.fall(slide.start..step) <= bearable).last()
        });
        let blunder = self.steps.iter().position(|it| it.is_blunder && it.score.get() > LOST);
        let step = still_sound.into_iter().chain(blunder).min()?;
        Some(self.steps[step].index).filter(|moves| LINE_MOVES.contains(moves))
    }

    /// The steepest slide among the moves of these steps, and those before and after it.
    fn slides_in(&self, Range { start, end }: Range<usize>) -> Vec<Range<usize>> {
        let spans = (start..end).flat_map(|first| {
            (first + 2..=end.min(first + LONGEST_SLIDE)).map(move |after| first..after)
        });
        let steepest = spans
            .filter(|span| self.is_slide(span.clone()))
            .max_by(|a, b| self.fall(a.clone()).total_cmp(&self.fall(b.clone())));
        let Some(slide) = steepest else { return Vec::new() };
        [self.slides_in(start..slide.start), vec![slide.clone()], self.slides_in(slide.end..end)]
            .concat()
    }

    fn is_slide(&self, span: Range<usize>) -> bool {
        let costs = |step: usize| self.fall(step..step + 1) >= LEAST_STEP;
        self.fall(span.clone()) >= self.blunder_loss
            && [span.start, span.end - 1].into_iter().all(costs)
            && self.steps[span].iter().all(|step| !step.is_blunder && step.score.get() > LOST)
    }

    /// The win rate that went with the moves of these steps, and the replies to them.
    fn fall(&self, Range { start, end }: Range<usize>) -> f64 {
        self.steps[start].score.win_rate() - self.steps[end].score.win_rate()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// White's turns, with a `!` on each score from which it blundered.
    fn course(scores: &str) -> Course {
        let step = |(number, word): (usize, &str)| Step {
            index: 2 * number + 1,
            score: Score::eval(word.trim_end_matches('!').parse().unwrap()),
            is_blunder: word.ends_with('!'),
        };
        Course { steps: scores.split(' ').enumerate().map(step).collect(), blunder_loss: 0.1 }
    }

    fn moves(course: &Course) -> Vec<[usize; 2]> {
        course.slides().iter().map(|slide| slide.moves).collect()
    }

    #[test]
    fn small_losses_that_add_up_are_a_slide_and_the_line_ends_halfway_down() {
        let game = course("0 5 0 0 -20 -60 -150 -260 -374 -370 -640! -1500 -1800 -2500");
        assert_eq!(moves(&game), [[8, 20]]);
        assert_eq!(game.slides()[0].cp, [0, -711]);
        assert_eq!(game.line_moves(), Some(15));
    }

    #[test]
    fn a_blunder_is_no_slide_and_parts_those_around_it() {
        assert_eq!(moves(&course("0 0 0 0! -400 -400 -400")), [[0; 2]; 0]);
        assert_eq!(moves(&course("700 550 400! 0 -150 -300 -300")), [[2, 4], [8, 10]]);
    }

    #[test]
    fn a_game_that_wobbles_or_was_lost_already_has_no_slide() {
        for scores in ["0 -100 0 -100 0 -100 0 -100", "-600 -800 -1000 -1200 -1500", "0"] {
            assert!(course(scores).slides().is_empty() && course(scores).line_moves().is_none());
        }
    }

    #[test]
    fn only_trouble_in_the_opening_proposes_a_line() {
        let blunder_after = |turns| course(&format!("{}0! -900", "0 ".repeat(turns))).line_moves();
        assert_eq!([1, 3, 19, 20].map(blunder_after), [None, Some(7), Some(39), None]);
    }
}
