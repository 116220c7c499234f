//! What makes way for the disk budget, and what never does.

use yonabe_records::NetId;
use yonabe_storage::{Run, Spent, Stage, Verdict, VerdictKind};

use crate::samples::{self, put_labels, put_positions};

/// Generations with these verdicts, and one more under way. Each has a shard. Gives the candidates.
fn history(run: &Run, verdicts: &[VerdictKind]) -> Vec<NetId> {
    let catalogue = run.catalogue();
    let label = |number: u32| {
        let (positions, labels) =
            (put_positions(run, number.into()), put_labels(run, number.into()));
        catalogue.record_positions(number, 0, &positions, Spent::default()).unwrap();
        catalogue.record_labels(number, 0, &labels, Spent::default()).unwrap();
    };
    label(1);
    let finish = |(number, &kind): (u32, &VerdictKind)| {
        let (net, _) = samples::train(run, number);
        catalogue
            .record_verdict(number, &Verdict { kind, reason: String::new() }, Stage::Publish)
            .unwrap();
        catalogue.enter_stage(number, Stage::Done).unwrap();
        label(catalogue.begin_generation(&()).unwrap().number);
        net
    };
    (1..).zip(verdicts).map(finish).collect()
}

#[test]
fn the_oldest_goes_first_and_no_promoted_net_ever() {
    use VerdictKind::{Promoted, Rejected};
    let (_dir, run) = samples::run();
    let nets = history(&run, &[Promoted, Rejected, Promoted, Rejected]);
    let (catalogue, store) = (run.catalogue(), run.store());
    let kept = || {
        let shards = catalogue.labelled_shards().unwrap().into_iter().flat_map(|it| it.generation);
        (shards.collect::<Vec<_>>(), nets.iter().map(|&id| store.net_path(id).exists()).collect())
    };

    assert!(catalogue.prune(1).unwrap().labels > 0);
    assert_eq!(kept(), (vec![2, 3, 4, 5], vec![true; 4]));
    catalogue.prune(u64::MAX).unwrap();
    assert_eq!(kept(), (vec![5], vec![true, false, true, true]));

    assert_eq!(catalogue.prune(u64::MAX).unwrap().bytes, 0);
    assert!((1..=5).all(|number| catalogue.generation_counts(number).unwrap().games > 0));
    assert_eq!(catalogue.verify().unwrap().problems, [""; 0]);
    assert_eq!(std::fs::read_dir(store.dir().join("shards")).unwrap().count(), 1);
}
