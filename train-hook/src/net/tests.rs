use yonabe_engine::{Layer, Net, Position, Score, Shape};
use yonabe_records::Example;
use yonabe_stage::Seed;

use super::layout::ACTIVATION;
use super::model::SLICES;
use super::share::Share;
use super::tile::SIDE;
use super::*;
use crate::data::Sample;
use crate::loss::{Loss, UNIT};

const LOSS: Loss = Loss { huber_weight: 0.02 };

fn samples(count: usize) -> Vec<Sample> {
    let mut rng = Seed(1).rng();
    let mut position = Position::start();
    let sample = |_| {
        position = rng
            .choice(position.legal_moves().to_vec())
            .map_or_else(Position::start, |mv| position.after(mv));
        let (position, score) = (position.pack().unwrap(), Score::eval(2500));
        let example = Example { position, score, best: None, ply: 1, result: None };
        Sample { example, mirrored: rng.bool() }
    };
    (0..count).map(sample).collect()
}

fn differentiate(model: &Model, samples: &[Sample]) -> (f64, Share) {
    let mut share = Share::new(model.shape);
    (share.differentiate(&Learner::new(model.clone(), LOSS).parameters(), samples).unwrap(), share)
}

/// Moves single weights by one integer step each way. Clipping puts kinks in the loss, so the
/// agreement is asked of the whole set.
#[test]
fn gradients_agree_with_finite_differences() {
    for shape in [Shape::Kp256, Shape::P256] {
        let (model, samples) = (Model::random(shape, Seed(2)), samples(45));
        let (_, share) = differentiate(&model, &samples);
        let measure = |step: f32, weight: &dyn Fn(&mut Model) -> &mut f32| {
            let [below, above] = [-step, step].map(|step| {
                let mut moved = model.clone();
                *weight(&mut moved) += step;
                differentiate(&moved, &samples).0
            });
            (above - below) as f32 / (2.0 * step)
        };
        let assert_close = |pairs: Vec<(f32, f32)>, part: &str| {
            let error: f32 = pairs.iter().map(|(ours, measured)| (ours - measured).powi(2)).sum();
            let size: f32 = pairs.iter().map(|(_, measured)| measured.powi(2)).sum();
            assert!(error < 0.01 * size, "{shape}, {part}: {pairs:?}");
        };

        let (mut rng, rows) = (Seed(3).rng(), shape.features() + 1);
        let input_pair = || {
            let (slice, feature, line, column) =
                (rng.usize(..SLICES), rng.usize(..rows), rng.usize(..2), rng.usize(..SIDE));
            let gradient = input::gradient(&[&share.feedback], slice, feature)?;
            let row = slice * rows + feature;
            Some((
                gradient[line].0[column],
                measure(1.0 / ACTIVATION, &|model| &mut model.input[row][line].0[column]),
            ))
        };
        assert_close(std::iter::repeat_with(input_pair).flatten().take(30).collect(), "input");

        for (n, &(inputs, outputs)) in shape.dense_layers().iter().enumerate() {
            let pair = |line: usize| {
                let column = line % outputs;
                let measured =
                    measure(1.0 / model.factor(n), &|model| &mut model.dense[n][line].0[column]);
                (share.gradients[n][line].0[column], measured)
            };
            assert_close((0..inputs).step_by(inputs / 10).map(pair).collect(), "dense weights");
            assert_close(vec![pair(inputs)], "dense biases");
        }
    }
}

#[test]
fn the_engine_evaluates_as_the_trainer_does() {
    for shape in Shape::ALL {
        let (model, samples) = (Model::random(shape, Seed(4)), samples(70));
        let mut learner = Learner::new(model, LOSS);
        learner.step(&samples, Rates { fine: 0.01, coarse: 0.01 }).unwrap();
        let (outputs, net) = (learner.outputs(&samples).unwrap(), learner.into_model().quantize());
        for (sample, output) in samples.iter().zip(outputs) {
            let score = net.evaluate(&sample.position().unwrap());
            assert!(
                (score.get() as f32 - output * UNIT).abs() < 10.0,
                "{shape}: {score}, {output}"
            );
        }
    }
}

#[test]
fn a_net_survives_the_trip_through_floats() {
    for shape in [Shape::Kp256, Shape::P256] {
        let net = Net::random(shape, 5);
        assert!(Model::from_net(&net).quantize().weights() == net.weights());
    }
}

#[test]
fn what_halfkp_learns_under_one_king_it_knows_under_the_others() {
    let mut learner = Learner::new(Model::random(Shape::HalfKp256, Seed(6)), LOSS);
    let unvisited = |learner: &Learner| {
        // No king is on 1a after a few moves.
        learner.model.quantize().weights().input.weights[..1548 * Shape::WIDTH].to_vec()
    };
    let before = unvisited(&learner);
    learner.step(&samples(5), Rates { fine: 0.05, coarse: 0.0 }).unwrap();
    assert!(unvisited(&learner) != before);
}

#[test]
fn weights_stay_within_the_integers_of_the_engine_however_hard_they_are_pushed() {
    let mut learner = Learner::new(Model::random(Shape::Kp256, Seed(7)), LOSS);
    learner.step(&samples(64), Rates { fine: 50.0, coarse: 50.0 }).unwrap();
    let weights = learner.into_model().quantize().weights();
    let largest =
        |layer: &Layer| layer.weights.iter().map(|it| i32::from(*it).abs()).max().unwrap();
    assert!((700..=i32::from(i16::MAX) / 41).contains(&largest(&weights.input)));
    assert!(weights.dense.iter().all(|layer| largest(layer) == 127));
}
