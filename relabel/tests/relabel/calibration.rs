//! Labels are on the run's scale, whatever the teacher's.

use yonabe_engine::{Net, Scale, Weights};
use yonabe_records::Shard;
use yonabe_relabel::{Magnitude, Pool, Teacher};
use yonabe_stage::{Cancel, Silent};

use crate::{handwritten, label, mock, mock_settings, random_shard, start};

/// The size of the mock's labels, as a multiple of the usual.
fn size(shard: &Shard) -> f64 {
    let sample = include_str!("../../src/calibration.sfen").lines().map(|it| it.parse().unwrap());
    let scored: Vec<_> = sample.map(|position| (position, mock::opinion(&position))).collect();
    let Magnitude(of_opinions) = Magnitude::measure(&scored).unwrap().unwrap();
    let (mut labels, mut opinions) = (0, 0);
    for record in &shard.records {
        labels += record.label.unwrap().score.get().abs();
        opinions += mock::opinion(&record.position.unpack().unwrap()).get().abs();
    }
    of_opinions * f64::from(labels) / f64::from(opinions)
}

#[test]
fn a_teacher_on_any_scale_gives_labels_on_one() {
    for labels in ["eval=e", "eval=none"] {
        for times in ["times=4", "times=0.25", "times=0.475"] {
            let mut teacher = start(&mock_settings(&[labels, times]));
            let size = size(&label(&mut teacher, &random_shard(100)).unwrap().0);
            assert!((size - 1.0).abs() < 0.03, "{labels} {times}: {size}");
        }
    }
}

#[test]
fn a_run_from_a_net_on_a_scale_of_its_own_keeps_it() {
    let (weights, cancel) = (Net::shipped().weights(), Cancel::default());
    let scale = Scale { over: 2 * weights.scale.over, ..weights.scale };
    let evaluator = Net::from_weights(Weights { scale, ..weights }).unwrap().into();
    let pool = Pool::start(&mock_settings(&[]), &handwritten(), &cancel).unwrap();
    let pool = pool.on_scale(Magnitude::of_run(&evaluator));
    let size = size(&pool.label(&random_shard(100), &Silent, &cancel).unwrap().0);
    let Magnitude(shipped) = Magnitude::of(&Net::shipped().into()).unwrap();
    assert!((size / shipped - 0.5).abs() < 0.02, "{size}");
}

#[test]
fn a_teacher_that_points_the_wrong_way_is_refused_with_the_cause() {
    for (times, cause) in [("times=-1", "negated"), ("times=0", "little to do with")] {
        let refusal = Teacher::start(&mock_settings(&[times]), &handwritten(), &Cancel::default());
        let error = refusal.err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
