use yonabe_engine::{Layer, Net, Score, Shape};
use yonabe_records::Example;
use yonabe_stage::Seed;

use super::adam::MOMENTUM_DECAY;
use super::layout::ACTIVATION;
use super::*;
use crate::data::Sample;
use crate::loss::{Loss, UNIT, outputs};
use crate::trial::random_samples;

const LOSS: Loss = Loss { huber_weight: 0.02 };

fn samples(count: usize) -> Vec<Sample> {
    let won =
        |it: Sample| Sample { example: Example { score: Score::eval(2500), ..it.example }, ..it };
    random_samples().map(won).take(count).collect()
}

/// A model whose weights need no rounding.
fn model(shape: Shape) -> Model {
    Model::from_net(&Model::random(shape, Seed(2)).quantize())
}

fn after_a_step(model: &Model, samples: &[Sample], rate: f32) -> (Learner, f64) {
    let mut cpu = Cpu::new(&model.clone().into(), LOSS);
    cpu.step(samples, Rates { fine: rate, coarse: rate, threats: rate }).unwrap();
    (cpu.learner().unwrap(), cpu.take_loss().unwrap())
}

fn output(model: &Model, sample: &Sample) -> f32 {
    let shape = model.layout.shape;
    model.output(&sample.encode(shape).unwrap(), sample.threats(shape).unwrap())
}

fn total_loss(model: &Model, samples: &[Sample]) -> f64 {
    let loss = |it: &Sample| f64::from(LOSS.and_slope(output(model, it), it.example.score).0);
    samples.iter().map(loss).sum()
}

/// Moves each layer a little way along some of its gradient, in the model's plain forward pass.
/// Clipping and rounding put kinks in the loss, so no single weight would tell.
#[test]
fn gradients_agree_with_finite_differences_for_any_shape() {
    let samples = samples(90);
    for shape in (0..16).map(Shape::random) {
        let (model, mut rng) = (model(shape), Seed(3).rng());
        let (learner, loss) = after_a_step(&model, &samples, 0.0);
        assert!((loss / total_loss(&model, &samples) - 1.0).abs() < 1e-4, "{shape}");
        let gradient: Vec<_> =
            learner.moments.mean.iter().map(|it| it / (1.0 - MOMENTUM_DECAY)).collect();

        let dense = model.layout.dense().flat_map(|it| [it.start..it.biases().start, it.biases()]);
        let parts = [(model.layout.input().all(), 1.0 / ACTIVATION, 0.03)].into_iter();
        for (part, step, share) in parts.chain(dense.map(|part| (part, 1e-3, 0.7))) {
            let moved: Vec<_> =
                part.filter(|&n| gradient[n].abs() > 1e-9 && rng.f32() < share).collect();
            let [below, above] = [-step, step].map(|step| {
                let mut model = model.clone();
                moved.iter().for_each(|&n| model.weights[n] += step * gradient[n].signum());
                total_loss(&model, &samples)
            });
            let expected: f32 = moved.iter().map(|&n| 2.0 * step * gradient[n].abs()).sum();
            let error = ((above - below) as f32 - expected).abs();
            assert!(error <= 0.1 * expected + 1e-4, "{shape}: {} for {expected}", above - below);
        }
    }
}

#[test]
fn the_engine_evaluates_as_the_trainer_does() {
    for shape in (0..12).map(Shape::random).chain(["halfkp64".parse().unwrap()]) {
        let samples = samples(70);
        let net = after_a_step(&model(shape), &samples, 0.01).0.model.quantize();
        let rounded = Model::from_net(&net);
        for (sample, engines) in samples.iter().zip(outputs(&net, &samples).unwrap()) {
            let ours = output(&rounded, sample);
            assert!((engines - ours).abs() * UNIT < 15.0, "{shape}: {engines}, {ours}");
        }
    }
}

#[test]
fn a_net_survives_the_trip_through_floats_and_through_a_back_end() {
    for net in (0..12).map(|seed| Net::random(Shape::random(seed), 5)) {
        let model = Cpu::new(&Model::from_net(&net).into(), LOSS).learner().unwrap().model;
        assert!(model.quantize().weights() == net.weights(), "{net:?}");
    }
}

#[test]
fn a_grown_net_gives_the_same_scores() {
    for net in (0..16).map(|seed| Net::random(Shape::random(seed), 5)) {
        let wider = net.shape().with_width(net.shape().width() + 128).unwrap();
        for shape in [wider, wider.with_threats(true), net.shape().with_threats(true)] {
            let grown = Model::from_net(&net).grown(shape, Seed(1)).quantize();
            for position in samples(30).iter().map(|it| it.position().unwrap()) {
                assert_eq!(grown.evaluate(&position), net.evaluate(&position), "{net:?}, {shape}");
            }
        }
    }
}

#[test]
fn the_weights_of_threats_have_their_own_rate_and_learn_from_searches_alone() {
    for shape in ["kp64-64x16-threats", "p64-linear-2buckets-threats"].map(|it| it.parse().unwrap())
    {
        let before = Model::from_net(&Net::random(shape, 5));
        let moved = |is_searched| {
            let samples: Vec<_> =
                samples(90).iter().map(|&it| Sample { is_searched, ..it }).collect();
            let mut cpu = Cpu::new(&before.clone().into(), LOSS);
            cpu.step(&samples, Rates { fine: 0.0, coarse: 0.0, threats: 0.01 }).unwrap();
            let after = cpu.learner().unwrap().model.weights;
            let has_moved = |&n: &usize| (after[n] - before.weights[n]).abs() > 0.005;
            (0..after.len()).filter(has_moved).collect::<Vec<_>>()
        };
        let is_of_threats = |n| before.layout.dense().any(|it| it.of_threats().contains(n));
        let by_searches = moved(true);
        assert!(by_searches.len() > 30 && by_searches.iter().all(is_of_threats), "{shape}");
        assert_eq!(moved(false), [0; 0], "{shape}");
    }
}

#[test]
fn what_halfkp_learns_under_one_king_it_knows_under_the_others() {
    let before = Model::random("halfkp64".parse().unwrap(), Seed(6));
    let after = after_a_step(&before, &samples(5), 0.05).0.model;
    // No king is on 1a after a few moves.
    let unvisited = |model: &Model| model.quantize().weights().input.weights[..1548 * 64].to_vec();
    assert!(unvisited(&after) != unvisited(&before));
}

#[test]
fn weights_stay_within_the_integers_of_the_engine_however_hard_they_are_pushed() {
    let weights =
        after_a_step(&model(Shape::KP256), &samples(64), 5e3).0.model.quantize().weights();
    let largest =
        |layer: &Layer| layer.weights.iter().map(|it| i32::from(*it).abs()).max().unwrap();
    assert!((700..=i32::from(i16::MAX) / 41).contains(&largest(&weights.input)));
    assert!(weights.dense.iter().all(|layer| largest(layer) == 127));
}
