//! The policy in floats, with its gradient.

use std::array::from_fn;
use std::fmt;

use yonabe_engine::policy::{Embedding, Lesson, NAT, ONE, ROWS, WIDTH};

type Row = [f32; WIDTH];

/// The greatest weight that a byte holds.
const MOST: f32 = i8::MAX as f32 / ONE as f32;

/// History counts in this unit, so that its weight is about as large as the others.
const HISTORY_UNIT: f32 = 4096.0;

/// The rows of the policy. One more follows them, which begins with the weight of history.
#[derive(Clone)]
pub struct Model(Vec<Row>);

/// How well the best moves of some lessons were foreseen.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub lessons: u32,
    pub cross_entropy: f64,
    /// How often the likeliest move was the best.
    pub hits: u32,
}

impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [loss, hits] =
            [self.cross_entropy, self.hits.into()].map(|it| it / f64::from(self.lessons));
        write!(f, "cross-entropy {loss:.3}, and {:.1}% of best moves first", 100.0 * hits)
    }
}

impl Model {
    pub fn zero() -> Self {
        Self(vec![[0.0; WIDTH]; ROWS + 1])
    }

    pub fn random(rng: &mut fastrand::Rng) -> Self {
        Self((0..=ROWS).map(|_| from_fn(|_| 0.2 * (rng.f32() - 0.5))).collect())
    }

    pub fn file(&self) -> [u8; ROWS * WIDTH] {
        from_fn(|n| ((self.0.as_flattened()[n] * ONE as f32).round() as i8).cast_unsigned())
    }

    /// The best value of the search's `order_history`, by these lessons.
    pub fn order_history(&self) -> f32 {
        self.0[ROWS][0] * 1024.0 * NAT as f32 / HISTORY_UNIT
    }

    /// Adds to `gradient` that of a softmax over the lesson's moves.
    pub fn study(&self, lesson: &Lesson, gradient: &mut Self, marks: &mut Marks) {
        let mut tape = Tape { rows: &self.0, sums: vec![[0.0; WIDTH]], steps: Vec::new() };
        let mut moves = Vec::with_capacity(lesson.histories.len());
        lesson.describe(&mut tape, |mv, sum, output| moves.push((mv == lesson.best, sum, output)));

        let histories = lesson.histories.iter().map(|&it| f32::from(it) / HISTORY_UNIT);
        let logit = |(&(_, sum, output), history): (&(bool, usize, usize), f32)| {
            rectified_dot(&tape.sums[sum], &self.0[output]) + history * self.0[ROWS][0]
        };
        let logits: Vec<_> = moves.iter().zip(histories.clone()).map(logit).collect();
        let top = logits.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = logits.iter().map(|logit| (logit - top).exp()).sum();

        let mut slopes = vec![[0.0; WIDTH]; tape.sums.len()];
        for ((&(is_best, sum, output), history), logit) in moves.iter().zip(histories).zip(logits) {
            let chance = (logit - top).exp() / total;
            if is_best {
                marks.lessons += 1;
                marks.cross_entropy -= f64::from(chance.ln());
                marks.hits += u32::from(logit == top);
            }
            let (slope, sums) = (chance - f32::from(is_best), &tape.sums[sum]);
            gradient.0[ROWS][0] += slope * history;
            add(&mut gradient.0[output], from_fn(|n| slope * sums[n].max(0.0)));
            slopes[sum] = from_fn(|n| slope * self.0[output][n] * f32::from(sums[n] > 0.0));
        }
        for (n, &(sum, term)) in tape.steps.iter().enumerate().rev() {
            let slope = slopes[n + 1];
            add(&mut slopes[sum], slope);
            match term {
                Term::Row(row) => add(&mut gradient.0[row], slope),
                Term::Sum(other) => add(&mut slopes[other], slope),
            }
        }
    }
}

/// AdamW, within the range of a byte.
pub struct Optimiser {
    mean: Model,
    square: Model,
}

impl Optimiser {
    const DECAY: f32 = 0.02;

    pub fn new() -> Self {
        Self { mean: Model::zero(), square: Model::zero() }
    }

    /// Uses up `gradient`, and leaves it zero.
    pub fn step(&mut self, model: &mut Model, gradient: &mut Model, rate: f32) {
        let [weights, slopes, means, squares] =
            [model, gradient, &mut self.mean, &mut self.square].map(|it| it.0.as_flattened_mut());
        for (((weight, slope), mean), square) in
            weights.iter_mut().zip(slopes).zip(means).zip(squares)
        {
            // The least slope keeps the rows that no move has from decaying into slow subnormals.
            let slope = std::mem::take(slope) + 1e-12;
            *mean += 0.1 * (slope - *mean);
            *square += 0.005 * (slope * slope - *square);
            let step = *mean / (square.sqrt() + 1e-4) + Self::DECAY * *weight;
            *weight = (*weight - rate * step).clamp(-MOST, MOST);
        }
    }
}

/// Every sum that was made, and how, so that slopes can flow back. The first sum is that of nothing.
struct Tape<'a> {
    rows: &'a [Row],
    sums: Vec<Row>,
    steps: Vec<(usize, Term)>,
}

#[derive(Clone, Copy)]
enum Term {
    Row(usize),
    Sum(usize),
}

impl Tape<'_> {
    fn push(&mut self, sum: usize, term: Term, mut value: Row) -> usize {
        add(&mut value, self.sums[sum]);
        self.sums.push(value);
        self.steps.push((sum, term));
        self.steps.len()
    }
}

impl Embedding for Tape<'_> {
    type Sum = usize;

    fn add(&mut self, sum: usize, row: usize) -> usize {
        self.push(sum, Term::Row(row), self.rows[row])
    }

    fn join(&mut self, a: usize, b: usize) -> usize {
        self.push(a, Term::Sum(b), self.sums[b])
    }
}

fn add(sum: &mut Row, row: Row) {
    *sum = from_fn(|n| sum[n] + row[n]);
}

fn rectified_dot(sums: &Row, weights: &Row) -> f32 {
    (0..WIDTH).map(|n| sums[n].max(0.0) * weights[n]).sum()
}

#[cfg(test)]
mod tests {
    use yonabe_engine::policy::Situation;
    use yonabe_engine::{Move, Position};

    use super::*;

    #[test]
    fn the_gradient_is_the_slope_of_the_cross_entropy() {
        let position: Position =
            "ln1g3nl/1r1s1kg2/p1pp1pspp/4p1p2/1p5P1/2P1PS3/PPSP1PP1P/2G4R1/LN2KG1NL b Bb 25"
                .parse()
                .unwrap();
        let (mut rng, best) = (fastrand::Rng::with_seed(1), "4f3e".parse::<Move>().unwrap());
        let histories = position.legal_moves().iter().map(|_| rng.i16(-4000..4000)).collect();
        let lesson = Lesson { position, situation: Situation::default(), histories, best };
        let loss = |model: &Model, gradient: &mut Model| {
            let mut marks = Marks::default();
            model.study(&lesson, gradient, &mut marks);
            marks.cross_entropy as f32
        };
        let (model, mut gradient) = (Model::random(&mut rng), Model::zero());
        loss(&model, &mut gradient);

        // Along the gradient, the loss rises by its squared length.
        let along = |step: f32| {
            let mut moved = model.clone();
            moved
                .0
                .iter_mut()
                .zip(&gradient.0)
                .for_each(|(row, it)| add(row, it.map(|it| step * it)));
            loss(&moved, &mut Model::zero())
        };
        let expected: f32 = gradient.0.as_flattened().iter().map(|it| it * it).sum();
        let measured = (along(0.001) - along(-0.001)) / 0.002;
        assert!(
            expected > 0.1 && (measured / expected - 1.0).abs() < 0.02,
            "{measured} for {expected}"
        );
    }
}
