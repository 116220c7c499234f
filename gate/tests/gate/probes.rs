use std::sync::LazyLock;

use yonabe_engine::{Evaluator, Position, Score};
use yonabe_gate::{Holdout, Probes};
use yonabe_records::{EvaluatorId, Label, LabelKind, Provenance, Shard};
use yonabe_selfplay::{Settings, Unit, play_unit};
use yonabe_stage::{Cancel, Seed, Silent};

/// Self-play of two games a shard, the second held out, with the `teacher`'s static labels.
pub fn labelled_shards(teacher: &Evaluator, count: usize) -> Vec<Shard> {
    let seeds = (0..).filter(|&seed| Provenance { seed, ..Provenance::default() }.is_holdout(1));
    let settings =
        Settings { nodes: 100, neighbours: 2, played_out_share: 1.0, ..Settings::default() };
    let label = |seed| {
        let unit = Unit::new(settings.clone(), 2, Seed(seed));
        let player = EvaluatorId::Handwritten;
        let mut shard =
            play_unit(&unit, &Evaluator::Handwritten, player, &Silent, &Cancel::default()).unwrap();
        for record in &mut shard.records {
            let score = teacher.evaluate(&record.position.unpack().unwrap());
            record.label = Some(Label { score, best: None, kind: LabelKind::Static });
        }
        shard
    };
    seeds.take(count).map(label).collect()
}

pub static SHARDS: LazyLock<Vec<Shard>> =
    LazyLock::new(|| labelled_shards(&Evaluator::Handwritten, 12));

type Eval = fn(&Position) -> i32;

fn teacher(position: &Position) -> i32 {
    Evaluator::Handwritten.evaluate(position).get()
}

fn flat(position: &Position) -> i32 {
    teacher(position).clamp(-1500, 1500) + noise(position, 10)
}

fn noise(position: &Position, size: i32) -> i32 {
    Seed(position.key()).rng().i32(-size..=size)
}

fn probe(shards: &[Shard], candidate: Eval, champion: Eval) -> Probes {
    let mut holdout = Holdout::default();
    shards.iter().for_each(|shard| holdout.add(&shard.provenance, &shard.records));
    let [candidate, champion] =
        [candidate, champion].map(|eval| holdout.read(|at| Score::eval(eval(at))));
    Probes { candidate, champion, ..Probes::default() }
}

#[test]
fn the_teacher_itself_reads_perfectly() {
    let probes = probe(&SHARDS, teacher, teacher);
    let spread = probes.candidate.decided_spread.unwrap();
    assert_eq!(spread.net, spread.teacher);
    assert!(probes.candidate.rank_agreement.unwrap() > 0.999);
    assert!(
        probes.candidate.bands.len() > 4
            && probes.candidate.bands.iter().all(|band| band.error == 0.0)
    );
    assert_eq!((probes.collapse(), probes.shortfall()), (None, None));
}

#[test]
fn a_net_that_is_flat_in_decided_positions_is_a_collapse() {
    let probes = probe(&SHARDS, |at| teacher(at).clamp(-1500, 1500), teacher);
    assert!(probes.collapse().unwrap().contains("flat in decided positions"));
    assert!(probes.candidate.bands.last().unwrap().error > 1000.0);
    let failed: Vec<_> =
        probes.rows().into_iter().filter(|row| !row.passed).map(|row| row.name).collect();
    assert_eq!(failed, ["decided sibling spread"]);
}

#[test]
fn an_inaccurate_net_is_not_a_collapse() {
    assert_eq!(probe(&SHARDS, |at| teacher(at) / 3 + noise(at, 60), teacher).collapse(), None);
}

#[test]
fn a_defect_that_the_champion_shares_is_left_to_the_games() {
    assert_eq!(probe(&SHARDS, flat, flat).collapse(), None);
}

#[test]
fn a_net_that_ranks_siblings_backwards_is_a_collapse() {
    assert!(
        probe(&SHARDS, |at| -teacher(at), teacher).collapse().unwrap().contains("order of sibling")
    );
}

#[test]
fn only_a_broken_export_is_a_collapse() {
    let vetoes = |error| {
        Probes { quantization_error: Some(error), ..Probes::default() }.collapse().is_some()
    };
    assert_eq!([40.0, 900.0, f64::NAN].map(vetoes), [false, true, true]);
}

#[test]
fn games_that_were_trained_on_are_not_read_and_the_lack_is_said() {
    let mut trained_on = SHARDS.clone();
    trained_on.iter_mut().flat_map(|shard| &mut shard.records).for_each(|record| record.game = 0);
    let probes = probe(&trained_on, flat, teacher);
    assert_eq!((probes.candidate.bands.len(), probes.collapse()), (0, None));
    assert!(probes.shortfall().unwrap().contains("0 decided"));
}
