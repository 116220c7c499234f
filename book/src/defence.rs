//! The teacher's answers to one line, and to the ways in which a visitor may vary it.

use rayon::prelude::*;
use yonabe_engine::{Book, BookMove, Color, Game, Move, Nodes, Position, Score};
use yonabe_records::Label;
use yonabe_relabel::{Pool, RelabelError};
use yonabe_stage::Silent;

use crate::builder::{GAMES, ROUND};
use crate::frontier::Frontier;
use crate::{BuildError, Builder};

/// The defence goes on for this many moves after the line's last.
const PLIES_BEYOND: u16 = 14;
/// A move of the old book's stays unless the teacher puts it this far behind its own. That is
/// twice what a new move may be, since two searches of one position differ too.
const MARGIN: i32 = 80;
/// The chances that a visitor keeps to the line's move, plays the teacher's, or plays any of the
/// champion's best few.
const KEEPS_TO_LINE: f64 = 0.5;
const PLAYS_BEST: f64 = 0.25;
const PLAYS_OTHER: f64 = 0.25;
/// Those few only have to be likely, so their search gets one part in this many of the nodes.
const SHORTLIST_PARTS: u64 = 5;

impl Builder<'_> {
    /// `old` with the teacher's moves for `side`, along the `line` and after it, in up to half as
    /// many positions as a whole book has.
    pub fn defend(&self, old: &Book, line: &Game, side: Color) -> Result<Book, BuildError> {
        let analysis = self.teacher.0.for_analysis(Nodes(self.settings.nodes));
        let teachers = Pool::start(&analysis, self.champion, self.cancel)?;
        let (mut book, most) = (Book::default(), self.settings.positions.div_ceil(2));
        let mut frontier = Frontier::until(line.position().ply().saturating_add(PLIES_BEYOND));

        // The later a position is, the more surely it is the line, and the more of the book it gets.
        let chance = |index: usize| ((index + 1) as f64 / line.positions().len() as f64).powi(3);
        let mut answered = Vec::new();
        for (index, &position) in line.positions().iter().enumerate() {
            if position.side_to_move() == side {
                frontier.offer(position, chance(index));
            } else if index == line.moves().len() {
                answered.push((position, 1.0));
            }
        }
        let mut tried = 0;
        loop {
            self.offer_replies(&answered, line, &mut frontier, &teachers)?;
            let (positions, chances): (Vec<_>, Vec<_>) =
                frontier.take(ROUND.min(most - tried)).into_iter().unzip();
            let answers = self.answers(&positions, old, &teachers)?;
            answered.clear();
            for ((position, chance), moves) in positions.iter().zip(chances).zip(answers) {
                let is_new = old.moves(position).is_empty();
                for &known in &moves {
                    let weight = if is_new { (chance * GAMES).ceil() as u32 } else { known.weight };
                    if book.add(position, BookMove { weight, ..known }) {
                        answered.push((position.after(known.mv), chance / moves.len() as f64));
                    }
                }
            }
            tried += positions.len();
            self.progress.advance(positions.len() as u64);
            if positions.is_empty() || tried == most {
                break;
            }
        }
        // Or a teacher that never answered would seem to agree with the old book.
        if book.is_empty() {
            let records = tried as u64;
            return Err(RelabelError::FewLabels { dropped: records, records }.into());
        }
        Ok(merged(&book, old))
    }

    /// For each position, the old book's moves that the teacher bears, or else the teacher's own.
    fn answers(
        &self,
        positions: &[Position],
        old: &Book,
        teachers: &Pool,
    ) -> Result<Vec<Vec<BookMove>>, RelabelError> {
        let own = |label: Option<Label>| {
            Some(BookMove { mv: label?.best?, score: Some(label?.score), weight: 1 })
        };
        let mut answers = Vec::new();
        for (position, label) in positions.iter().zip(self.consult(positions, teachers)?) {
            let (mut known, own) = (old.moves(position), own(label));
            if let Some(own) = own.filter(|_| !known.is_empty()) {
                // Moves are compared by the positions after them, so that each is searched as far.
                let moves = [&own].into_iter().chain(&known);
                let children: Vec<_> = moves.map(|it| position.after(it.mv)).collect();
                let labels = self.consult(&children, teachers)?;
                let mut worths = labels.iter().map(|label| label.map(|it| -it.score));
                let least = worths.next().flatten().map(|best| Score::eval(best.get() - MARGIN));
                known.retain(|_| worths.next().flatten().is_none_or(|it| Some(it) >= least));
            }
            answers.push(if known.is_empty() { Vec::from_iter(own) } else { known });
        }
        Ok(answers)
    }

    /// Offers what a visitor may play in each of these positions, which come with their chances.
    fn offer_replies(
        &self,
        positions: &[(Position, f64)],
        line: &Game,
        frontier: &mut Frontier,
        teachers: &Pool,
    ) -> Result<(), RelabelError> {
        let (positions, chances): (Vec<_>, Vec<f64>) = positions.iter().copied().unzip();
        let nodes = Nodes(self.settings.nodes.div_ceil(SHORTLIST_PARTS));
        let shortlists: Vec<_> = positions.par_iter().map(|it| self.shortlist(it, nodes)).collect();
        let labels = self.consult(&positions, teachers)?;
        for (index, position) in positions.iter().enumerate() {
            let others = &shortlists[index];
            let replies = (planned_move(line, position).map(|mv| (mv, KEEPS_TO_LINE)).into_iter())
                .chain(labels[index].and_then(|label| label.best).map(|mv| (mv, PLAYS_BEST)))
                .chain(others.iter().map(|&mv| (mv, PLAYS_OTHER / others.len() as f64)));
            for (mv, share) in replies.filter(|&(mv, _)| position.is_legal(mv)) {
                frontier.offer(position.after(mv), chances[index] * share);
            }
        }
        Ok(())
    }

    fn consult(
        &self,
        positions: &[Position],
        teachers: &Pool,
    ) -> Result<Vec<Option<Label>>, RelabelError> {
        teachers.consult(positions, self.teacher.1, &Silent, self.cancel)
    }
}

/// The line's move of the same number, if it can be played here and hangs nothing.
fn planned_move(line: &Game, position: &Position) -> Option<Move> {
    let index = usize::from(position.ply().checked_sub(line.start().ply())?);
    line.moves().get(index).copied().filter(|&mv| position.is_legal(mv) && position.see(mv, 0))
}

/// `new`, and the positions of `old` that it lacks.
fn merged(new: &Book, old: &Book) -> Book {
    let mut book = new.clone();
    for position in old.positions().iter().filter(|it| new.moves(it).is_empty()) {
        for known in old.moves(position) {
            assert!(book.add(position, known), "it was in a book");
        }
    }
    book
}
