//! Measuring how much ground the champion loses to the teacher, in a line and elsewhere.

use rayon::prelude::*;
use yonabe_engine::{Book, Color, Evaluator, Game, Nodes};
use yonabe_relabel::Champion;
use yonabe_review::{Sparring, mean_slide};
use yonabe_selfplay::{Line, OpeningUse, Openings};
use yonabe_stage::Seed;
use yonabe_storage::{Estimate, LiveStatus, Opening};

use crate::config::Config;
use crate::daemon::context::Context;
use crate::output::Meter;

/// A walk through the book is an opening of its own once it has this many moves, and ends at the
/// second number.
const BOOK_MOVES: [usize; 2] = [8, 24];

/// Half of the gate's nodes, which leaves the teacher's at twice those.
pub(super) fn engine_nodes(config: &Config) -> Nodes {
    Nodes(config.gate.nodes.div_ceil(2))
}

/// A champion against the teacher.
pub(super) struct Bouts<'a> {
    cx: Context<'a>,
    sparring: Sparring<'a>,
    meter: Meter,
    seed: Seed,
}

/// Openings of all kinds, with the champion's slide after each.
pub(super) struct Survey {
    pub(super) slides: Vec<(Opening, f64)>,
    pub(super) usual: Estimate,
}

impl<'a> Bouts<'a> {
    pub(super) fn start(
        cx: Context<'a>,
        champion: &'a Champion,
        seed: Seed,
    ) -> anyhow::Result<Self> {
        let teacher = (&cx.config.teacher, cx.config.teachers());
        let sparring = Sparring::start((champion, engine_nodes(cx.config)), teacher, cx.cancel)?;
        let meter = Meter::new("lines".into(), None, "bouts");
        Ok(Self {
            cx,
            sparring,
            meter: meter.reporting_to(LiveStatus::new(cx.store().dir())),
            seed,
        })
    }

    /// Every other opening is a walk through the book, since visitors play real openings.
    pub(super) fn survey(&self, count: u32) -> anyhow::Result<Survey> {
        let (cx, cancel) = (self.cx, self.cx.cancel);
        let book = cx.catalogue.wanted()?.book.map(|id| cx.store().book(id)).transpose()?;
        let book = book.unwrap_or_else(Book::shipped);
        let start = |index: u32| {
            let seed = self.seed.derive("survey", index.into());
            let made =
                || Openings::new(Evaluator::Handwritten, OpeningUse::SelfPlay, seed).make(cancel);
            let walked = index.is_multiple_of(2).then(|| walk(&book, seed)).flatten();
            let moves = match walked {
                Some(moves) => {
                    Line::new(moves, cancel)?.start(OpeningUse::SelfPlay, seed, cancel)?
                }
                None => made()?,
            };
            anyhow::Ok((moves, Color::ALL[index as usize / 2 % 2]))
        };
        let (starts, slides) = self.play(count, start)?;
        let usual = mean_slide(&slides);
        let measured = starts.into_iter().zip(slides).filter_map(|((moves, side), slide)| {
            Some((Opening { moves, side: side.into() }, slide?))
        });
        Ok(Survey { slides: measured.collect(), usual })
    }

    /// The slide from `count` of an opening's held-out starts. Each `round` has others.
    pub(super) fn slide_in(
        &self,
        opening: &Opening,
        count: u32,
        round: u64,
    ) -> anyhow::Result<Estimate> {
        let (line, cancel) = (Line::new(opening.moves.clone(), self.cx.cancel)?, self.cx.cancel);
        let seed = self.seed.derive("line", opening.moves.position().key()).derive("round", round);
        let start = |index: u32| {
            let start =
                line.start(OpeningUse::Match, seed.derive("start", index.into()), cancel)?;
            Ok((start, opening.side.color()))
        };
        Ok(mean_slide(&self.play(count, start)?.1))
    }

    fn play(
        &self,
        count: u32,
        start: impl Fn(u32) -> anyhow::Result<Start> + Sync,
    ) -> anyhow::Result<(Vec<Start>, Vec<Option<f64>>)> {
        self.cx.workers.threads.install(|| {
            let starts = (0..count).into_par_iter().map(&start).collect::<Result<Vec<_>, _>>()?;
            let slides = self.sparring.slides(&starts, &self.meter, self.cx.cancel)?;
            Ok((starts, slides))
        })
    }
}

/// Where a bout begins, and the champion's side.
type Start = (Game, Color);

/// Moves of the book for both sides, each as likely as another, unless it runs out too soon.
fn walk(book: &Book, seed: Seed) -> Option<Game> {
    let (mut game, mut rng) = (Game::default(), seed.rng());
    while game.moves().len() < BOOK_MOVES[1]
        && let Some(known) = rng.choice(book.moves(game.position()))
    {
        game.play(known.mv).ok()?;
    }
    (game.moves().len() >= BOOK_MOVES[0]).then_some(game)
}
