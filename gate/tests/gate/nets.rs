//! The gate's defaults on a real net and on damaged copies of it.

use std::sync::Arc;
use std::time::Duration;

use yonabe_engine::{Evaluator, Layer, Net, Position};
use yonabe_gate::Settings;
use yonabe_storage::{Verdict, VerdictKind};

use crate::fixtures::shared;
use crate::probes::labelled_shards;
use crate::run::TestRun;

fn intact() -> Net {
    Net::from_bytes(&std::fs::read(shared("yaneuraou-kp/nn.bin")).unwrap()).unwrap()
}

/// The verdict on `candidate`, with the intact net as the teacher.
fn verdict(candidate: &Net, champion: Option<&Net>) -> Verdict {
    let mut run = TestRun::new(champion);
    run.settings = Settings { visitor_nodes: 2_000, ..Settings::default() };
    let generation =
        run.trained(candidate, &labelled_shards(&Evaluator::Net(Arc::new(intact())), 12));
    println!("{:?}", run.gate(&generation).probe(None).unwrap());
    run.judge(&generation, Duration::ZERO)
}

/// The net with its last layers made into one straight line that is cut off at about ±1500.
fn saturated(net: &Net) -> Net {
    let mut weights = net.weights();
    let [_, hidden, output] = &mut weights.dense[..] else { panic!("{net:?} is not K-P") };
    let slope = |input: usize| {
        let paths = hidden.weights.chunks(32).zip(&output.weights);
        paths.map(|(row, &out)| i32::from(row[input]) * i32::from(out)).sum::<i32>() / 768
    };
    let line: Vec<_> = (0..32).map(|input| slope(input) as i16).collect();
    hidden.weights = line.repeat(32);
    *output = Layer { weights: vec![12; 32], biases: vec![-64 * 12 * 32] };
    // The lowest bias at which the start position is no longer lost.
    let mut shifted = (-400..400).map(|step| {
        weights.dense[1].biases.fill(step * 128);
        Net::from_weights(weights.clone()).unwrap()
    });
    shifted.find(|net| net.evaluate(&Position::start()).get() >= 0).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_net_passes_the_probes_and_replaces_the_handwritten_evaluation() {
    let verdict = verdict(&intact(), None);
    assert_eq!(verdict.kind, VerdictKind::Promoted);
    assert!(!verdict.reason.contains("too few"));
}

#[test]
#[ignore = "needs ../shared"]
fn a_noise_damaged_net_is_rejected_in_games() {
    let mut weights = intact().weights();
    let mut rng = fastrand::Rng::with_seed(1);
    weights.input.weights.iter_mut().for_each(|weight| *weight += rng.i16(-8..=8));
    let damaged = Net::from_weights(weights).unwrap();
    assert_eq!(verdict(&damaged, Some(&intact())).kind, VerdictKind::Rejected);
}

#[test]
#[ignore = "needs ../shared"]
fn a_net_that_is_flat_in_decided_positions_is_vetoed() {
    let verdict = verdict(&saturated(&intact()), Some(&intact()));
    assert_eq!(verdict.kind, VerdictKind::Vetoed);
    assert!(verdict.reason.contains("flat in decided positions"));
}
