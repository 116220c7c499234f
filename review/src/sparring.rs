//! The teacher plays an opening against the engine for a few moves, and sees how far it gets.
//!
//! Whole games would take ten times as long, and say less of the opening than of their endings.

use rayon::prelude::*;
use yonabe_engine::{Choice, Color, Game, Limits, Nodes, Position, Searcher, Stopwatch};
use yonabe_relabel::{Champion, Pool, RelabelError};
use yonabe_stage::{Cancel, Progress, Silent};
use yonabe_storage::Estimate;

/// The engine's moves in a bout.
const MOVES: usize = 8;
/// The teacher searches this many times the engine's nodes, so that it sees what the engine misses.
const TEACHER_ODDS: u64 = 4;
/// A searcher takes longer to make than a short search does. Since each has its own few bouts, the
/// results still do not depend on the threads.
const BOUTS_OF_A_SEARCHER: usize = 8;
/// Standard errors in half of a 95% interval.
const Z_95: f64 = 1.96;

/// An engine and a teacher, ready for any number of bouts. It works on the current rayon pool.
pub struct Sparring<'a> {
    engine: &'a Champion,
    nodes: Nodes,
    teachers: Pool,
    at_once: usize,
}

struct Bout {
    game: Game,
    /// The engine's.
    side: Color,
    /// The engine's win rate by the teacher's judgement, at first and at last.
    rates: Option<[f64; 2]>,
    is_over: bool,
}

impl<'a> Sparring<'a> {
    /// The engine will search `nodes` a move, and `at_once` teachers will work side by side.
    pub fn start(
        (engine, nodes): (&'a Champion, Nodes),
        (teacher, at_once): (&yonabe_relabel::Settings, usize),
        cancel: &Cancel,
    ) -> Result<Self, RelabelError> {
        let settings = teacher.for_analysis(Nodes(nodes.0.saturating_mul(TEACHER_ODDS)));
        Ok(Self { engine, nodes, teachers: Pool::start(&settings, engine, cancel)?, at_once })
    }

    /// About how many nodes both search in one bout, if the engine has `nodes` a move.
    pub fn bout_nodes(Nodes(nodes): Nodes) -> f64 {
        nodes as f64 * (MOVES as u64 + (MOVES as u64 + 1) * TEACHER_ODDS) as f64
    }

    /// For each start and the engine's side in it, the win rate that the engine loses in its next
    /// few moves. It is `None` where the teacher gave no opinion. Progress is counted in bouts.
    pub fn slides(
        &self,
        starts: &[(Game, Color)],
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<Vec<Option<f64>>, RelabelError> {
        // Every score is from the teacher's turn, so that none is a ply deeper than another.
        let begin = |(game, side): &(Game, Color)| Bout {
            game: game.clone(),
            side: *side,
            rates: None,
            is_over: false,
        };
        let mut bouts: Vec<_> = starts.iter().map(begin).collect();
        for _ in 0..=MOVES {
            bouts
                .par_chunks_mut(BOUTS_OF_A_SEARCHER)
                .for_each(|some| self.engine_moves(some, cancel));
            self.teacher_moves(&mut bouts, cancel)?;
        }
        cancel.check()?;
        let (records, judged) = (bouts.len(), bouts.iter().filter_map(|bout| bout.rates).count());
        if 2 * judged < records {
            let [dropped, records] = [records - judged, records].map(|count| count as u64);
            return Err(RelabelError::FewLabels { dropped, records });
        }
        progress.advance(records as u64);
        Ok(bouts.iter().map(|bout| bout.rates.map(|[first, last]| first - last)).collect())
    }

    fn engine_moves(&self, bouts: &mut [Bout], cancel: &Cancel) {
        let (host, limits) =
            (Stopwatch::start(|| cancel.is_cancelled()), Limits::nodes(self.nodes));
        let mut searcher = Searcher::new(self.engine.evaluator.clone(), 1);
        let is_to_move =
            |bout: &&mut Bout| !bout.is_over && bout.game.position().side_to_move() == bout.side;
        for bout in bouts.iter_mut().filter(is_to_move) {
            bout.is_over = match searcher.search(&bout.game, &limits, &host).choice {
                Choice::Move(mv) => bout.game.play(mv).is_err(),
                Choice::Resign | Choice::Declare => true,
            };
        }
    }

    fn teacher_moves(&self, bouts: &mut [Bout], cancel: &Cancel) -> Result<(), RelabelError> {
        let going: Vec<_> = bouts.iter_mut().filter(|bout| !bout.is_over).collect();
        let positions: Vec<Position> = going.iter().map(|bout| *bout.game.position()).collect();
        let labels = self.teachers.consult(&positions, self.at_once, &Silent, cancel)?;
        for (bout, label) in going.into_iter().zip(labels) {
            if let Some(rate) = label.map(|label| (-label.score).win_rate()) {
                bout.rates = Some([bout.rates.map_or(rate, |[first, _]| first), rate]);
            }
            let best = label.and_then(|label| label.best);
            bout.is_over = best.is_none_or(|mv| bout.game.play(mv).is_err());
        }
        Ok(())
    }
}

/// The mean of those `slides` that were measured. Fewer than two leave it as uncertain as can be.
pub fn mean_slide(slides: &[Option<f64>]) -> Estimate {
    let samples = || slides.iter().flatten();
    let count = samples().count() as f64;
    let value = samples().sum::<f64>() / count.max(1.0);
    let variance = samples().map(|slide| (slide - value).powi(2)).sum::<f64>() / (count - 1.0);
    Estimate { value, error: if count < 2.0 { 1.0 } else { Z_95 * (variance / count).sqrt() } }
}
