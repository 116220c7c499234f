//! Shards say who taught them.

use std::collections::BTreeSet;
use std::sync::Arc;

use yonabe_engine::{Evaluator, Net, Shape};
use yonabe_records::EvaluatorId;
use yonabe_relabel::{Champion, Pool, Settings};
use yonabe_stage::{Cancel, Silent};

use crate::{handwritten, label, mock_settings, random_shard, start};

#[test]
fn other_nets_and_settings_are_other_teachers() {
    let net = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&net, "10").unwrap();
    let (bias, plain) = (format!("bias={}", net.path().display()), || mock_settings(&[]));
    let teachers = [
        plain(),
        mock_settings(&[&bias]),
        mock_settings(&["eval=none"]),
        mock_settings(&["eval=none", &bias]),
        Settings { options: vec!["Threads=2".parse().unwrap()], ..plain() },
        Settings { search_share: Some(0.1), ..plain() },
        Settings { search_share: Some(0.1), depth: Some(5), ..plain() },
        Settings::default(),
        Settings { nodes: 500, ..Settings::default() },
    ];
    let describe = |settings| format!("{:?}", start(settings).info());
    assert_eq!(teachers.iter().map(describe).collect::<BTreeSet<_>>().len(), teachers.len());
}

#[test]
fn where_a_teacher_is_kept_does_not_matter() {
    let info = |option: &str| {
        let settings = Settings { options: vec![option.parse().unwrap()], ..mock_settings(&[]) };
        start(&settings).info().clone()
    };
    let here = info("Style=/srv/nets/hao/");
    assert_eq!(here, info(r"Style=C:\nets\hao"));
    assert!(!format!("{here:?}").contains('/'), "{here:?}");
}

#[test]
fn a_net_that_is_replaced_during_a_run_is_refused() {
    let net = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&net, "0").unwrap();
    let bias = format!("bias={}", net.path().display());
    let mut teacher = start(&mock_settings(&[&bias, "cue=105", "act=exit"]));
    std::fs::write(&net, "1").unwrap();
    let error = label(&mut teacher, &random_shard(10)).unwrap_err().to_string();
    assert!(error.contains("`fingerprint` has changed"), "{error}");
}

#[test]
fn the_built_in_teacher_follows_the_champion() {
    let (shard, cancel) = (random_shard(5), Cancel::default());
    let mut pool = Pool::start(&Settings::default(), &handwritten(), &cancel).unwrap();
    let (before, _) = pool.label(&shard, &Silent, &cancel).unwrap();

    let id: EvaluatorId = "ab".repeat(32).parse().unwrap();
    let evaluator = Evaluator::Net(Arc::new(Net::random(Shape::KP256, 1)));
    pool.prepare(&Champion { id, evaluator }, 0.0);
    let (after, _) = pool.label(&shard, &Silent, &cancel).unwrap();
    assert_ne!(before.records, after.records);
    assert_eq!(after.provenance.teacher.unwrap().settings["evaluator"], id.to_string());
}
