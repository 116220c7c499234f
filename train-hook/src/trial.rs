//! Trying a device, and the loader, before they are trusted with a night.

use std::time::{Duration, Instant};

use yonabe_engine::{Evaluator, Position, Shape};
use yonabe_records::Example;
use yonabe_stage::Seed;

use crate::data::{Loader, Sample};
use crate::loss::Loss;
use crate::net::{Backend, Batches, Cpu, Gpu, Learner, Rates};
use crate::{Checkpoint, Error, Job, Settings};

/// How far a GPU's step may be from the CPU's, whose slopes have only eight bits of precision.
pub(crate) const TOLERANCE: f64 = 0.02;

const LONG_ENOUGH: Duration = Duration::from_millis(150);
const STILL: Rates = Rates { fine: 0.0, coarse: 0.0, threats: 0.0 };

/// One batch, and a net to try it on.
pub(crate) struct Trial<'a> {
    batch: Vec<Sample>,
    learner: &'a Learner,
    loss: Loss,
}

impl<'a> Trial<'a> {
    pub(crate) fn new(settings: &Settings, start: &'a Checkpoint) -> Self {
        let batch = random_samples().take(settings.batch).collect();
        Self { batch, learner: &start.learner, loss: Loss::new(settings) }
    }

    /// The largest difference between one step on `gpu` and on the CPU, in the loss or in any
    /// layer's weights or moments, as a share of how far the CPU's step moves them.
    pub(crate) fn disagreement(&self, gpu: &Gpu) -> Result<f64, Error> {
        // With these moments a step goes by the gradient's size, and not just by its sign.
        let mut before = Learner::from(self.learner.model.clone());
        before.moments.square.fill(1.0);
        before.moments.steps = 1000;
        let step = |backend: &mut dyn Backend| {
            backend.step(&self.batch, Rates { fine: 0.1, coarse: 0.05, threats: 0.2 })?;
            Ok::<_, Error>((backend.learner()?, backend.take_loss()?))
        };
        let (ours, our_loss) = step(&mut Cpu::new(&before, self.loss))?;
        let (theirs, their_loss) = step(&mut gpu.load(&before))?;

        let layout = before.model.layout;
        let mut shares = vec![(their_loss / our_loss - 1.0).abs()];
        for matrix in layout.dense().chain([layout.input()]) {
            for part in 0..3 {
                let [before, ours, theirs] =
                    [&before, &ours, &theirs].map(|it| &it.parts()[part][matrix.all()]);
                shares.push(distance(ours, theirs) / distance(ours, before).max(1e-9));
            }
        }
        // In this order a NaN is the largest.
        Ok(shares.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or_default())
    }

    /// Positions a second.
    pub(crate) fn speed(&self, backend: &mut dyn Backend) -> Result<f64, Error> {
        let mut time = |steps: usize| {
            let started = Instant::now();
            (0..steps).try_for_each(|_| backend.step(&self.batch, STILL))?;
            backend.take_loss().map(|_| started.elapsed())
        };
        time(1)?; // The first also pays for its memory.
        let mut steps = 1;
        loop {
            match time(steps)? {
                short if short < LONG_ENOUGH => steps *= 2,
                long => return Ok((steps * self.batch.len()) as f64 / long.as_secs_f64()),
            }
        }
    }
}

impl Job<'_> {
    /// Positions a second, on the current rayon pool, from the shards' files to the batches that a
    /// GPU takes in.
    pub fn loader_speed(&self, shape: Shape) -> Result<f64, Error> {
        let loader = Loader::new(self, 1.0)?;
        let mut batches = Batches::new(shape, self.settings.batch);
        let (started, mut positions) = (Instant::now(), 0);
        for pool in (0..).map_while(|index| loader.pool(index).transpose()) {
            for batch in pool?.samples.chunks(self.settings.batch) {
                batches.push(batch, STILL, 1)?;
                std::hint::black_box(&mut batches.words).clear();
                positions += batch.len();
            }
        }
        Ok(positions as f64 / started.elapsed().as_secs_f64())
    }
}

/// The positions of random games that take what they can, with the hand-written evaluation. Every
/// other game has a handicap, since pieces that are out of play have features of their own.
pub(crate) fn random_samples() -> impl Iterator<Item = Sample> {
    let handicap = "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1";
    let mut starts = [handicap.parse().expect("it is a position"), Position::start()];
    let (mut rng, mut position) = (Seed(1).rng(), starts[0]);
    std::iter::repeat_with(move || {
        let moves = position.legal_moves();
        let tries = (0..6).filter_map(|_| rng.choice(moves.iter().copied()));
        let mv = tries.max_by_key(|&mv| position.is_capture(mv)).filter(|_| position.ply() < 150);
        let next_game = || {
            starts.reverse();
            starts[0]
        };
        position = mv.map_or_else(next_game, |mv| position.after(mv));
        let example = Example {
            position: position.pack().expect("a game keeps its kings"),
            score: Evaluator::Handwritten.evaluate(&position),
            best: None,
            ply: position.ply(),
            result: None,
        };
        Sample { example, mirrored: rng.bool(), is_searched: rng.bool() }
    })
}

fn distance(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>().sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::Link;

    #[test]
    #[ignore = "needs a GPU, or a software Vulkan device"]
    fn a_step_on_the_gpu_matches_the_cpus_for_any_shape() {
        let named = ["kp256-threats", "p256", "halfkp64", "kp64-dual-linear-threats"]
            .map(|it| it.parse().unwrap());
        for (shape, batch) in (0..6).map(Shape::random).chain(named).zip([41, 96].repeat(5)) {
            let (settings, start) =
                (Settings { batch, ..Settings::default() }, Checkpoint::random(shape, Seed(2)));
            let (link, layout) = (Link::open(true).unwrap(), start.learner.model.layout);
            let gpu = Gpu::new(link, layout, batch + 9, Loss::new(&settings)).unwrap();
            let spread = random_samples().step_by(7).take(batch).collect();
            let trial = Trial { batch: spread, ..Trial::new(&settings, &start) };
            let disagreement = trial.disagreement(&gpu).unwrap();
            assert!(disagreement < 0.005, "{shape}: {disagreement}");
        }
    }

    #[test]
    #[ignore = "needs a GPU, or a software Vulkan device"]
    fn a_gpu_that_computes_something_else_is_found_out() {
        let settings = Settings { batch: 64, ..Settings::default() };
        let start = Checkpoint::random("kp64".parse().unwrap(), Seed(2));
        let (layout, other) = (start.learner.model.layout, Loss { huber_weight: 0.05 });
        let gpu = Gpu::new(Link::open(true).unwrap(), layout, 64, other).unwrap();
        assert!(Trial::new(&settings, &start).disagreement(&gpu).unwrap() > TOLERANCE);
    }
}
